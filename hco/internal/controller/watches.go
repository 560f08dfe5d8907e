package controller

import (
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/crons"
	"keelson.dev/hco/internal/installed"
	"keelson.dev/hco/internal/liveness"
	"keelson.dev/hco/internal/monitoring"
	"keelson.dev/hco/internal/nodes"
	"keelson.dev/hco/internal/openshift"
	"keelson.dev/hco/internal/render/networkaddons"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/hco/internal/upstream"
	"keelson.dev/hco/internal/virtoperator"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/watch"
	"keelson.dev/shared/workloads"
)

// watch adds the controller, with all that starts a pass.
func (r *reconciler) watch(mgr ctrl.Manager, getenv func(string) string) (err error) {
	w := watches{reconciler: r, mgr: mgr, set: crdwatch.NewSet(mgr), served: []ctrl.Request{{NamespacedName: stored.Key(r.env.Namespace)}}}
	w.builder = ctrl.NewControllerManagedBy(mgr).Named("hyperconverged").WithOptions(pass.ControllerOptions()).
		WatchesRawSource(r.cache.Source(pass.EnqueueSelf())).
		WatchesRawSource(r.cache.Source(handler.EnqueueRequestsFromMapFunc(w.onOtherStack))).
		Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(w.onObject), builder.WithPredicates(nodes.Changed)).
		WatchesRawSource(r.webhooks.Changes(w.onChange)).
		WatchesRawSource(r.env.Vitals.Changes(w.onChange))

	if r.crons, err = crons.NewWatch(w.set); err != nil {
		return err
	}
	for _, source := range r.crons.Sources(w.served[0]) {
		w.builder.WatchesRawSource(source)
	}
	errs := []error{w.peers(), w.inherited(), w.predecessor(), w.namespace()}
	for _, c := range component.All {
		errs = append(errs, w.component(c, getenv(c.VersionEnv)))
	}
	for _, a := range installed.Accessories {
		errs = append(errs, w.accessory(a))
	}
	for _, kind := range workloads.All() {
		errs = append(errs, w.workload(kube.KindOf(kind.GroupVersionKind)))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return w.builder.Complete(r)
}

// watches start a pass over the one HyperConverged that is served.
type watches struct {
	*reconciler
	mgr     ctrl.Manager
	builder *builder.Builder
	set     *crdwatch.Set
	served  []ctrl.Request
}

func (w watches) onChange(context.Context) []ctrl.Request { return w.served }

func (w watches) onObject(context.Context, client.Object) []ctrl.Request { return w.served }

func (w watches) onNotice(context.Context, *metav1.PartialObjectMetadata) []ctrl.Request {
	return w.served
}

// onOtherStack passes on the change of a HyperConverged to which the stack may belong.
func (w watches) onOtherStack(_ context.Context, hc client.Object) []ctrl.Request {
	if hc.GetNamespace() == w.env.Namespace || !slices.Contains(hc.GetFinalizers(), hcov1.Finalizer) {
		return nil
	}
	return w.served
}

// follow starts a pass whenever a kind comes or goes.
func (w watches) follow(kind kube.Kind) (followed *crdwatch.Kind, err error) {
	if w.kinds[kind] == nil {
		if w.kinds[kind], err = w.set.AddUncached(kind); err != nil {
			return nil, err
		}
		w.builder.WatchesRawSource(w.kinds[kind].Changes(w.onChange))
	}
	return w.kinds[kind], nil
}

func (w watches) component(c component.Component, expectedVersion string) error {
	kind, err := w.follow(c.APIKind())
	if err != nil {
		return err
	}
	w.builder.WatchesRawSource(kind.Notify(w.onNotice))
	c.Required = c.Required || slices.Contains(w.options.Required, c.Kind)
	watched := watchedComponent{Component: c, expectedVersion: expectedVersion}
	if c.Operator != "" {
		if watched.operator, err = liveness.NewWatch(w.mgr, client.ObjectKey{Namespace: w.env.Namespace, Name: c.Operator}); err != nil {
			return err
		}
		w.builder.WatchesRawSource(watched.operator.Source(w.served[0]))
	}
	w.components = append(w.components, watched)
	return nil
}

func (w watches) accessory(a component.Accessory) error {
	enabledBy, err := w.follow(a.EnabledBy)
	if err != nil {
		return err
	}
	if a.Kind == a.EnabledBy {
		w.builder.WatchesRawSource(enabledBy.Notify(func(_ context.Context, obj *metav1.PartialObjectMetadata) []ctrl.Request {
			if obj != nil && obj.Name != a.Name {
				return nil
			}
			return w.served
		}))
		return nil
	}
	named, err := watch.New(w.mgr, a.Kind.Resource(), "metadata.name="+a.Name)
	w.builder.WatchesRawSource(named.In(a.Key(w.env.Namespace).Namespace).Source(w.onNotice))
	return err
}

// namespace follows the operator's own, for the label that monitoring needs.
func (w watches) namespace() error {
	named, err := watch.New(w.mgr, monitoring.NamespaceKind.Resource(), "metadata.name="+w.env.Namespace)
	w.builder.WatchesRawSource(named.Source(w.onNotice))
	return err
}

// peers follows virt-operator's Deployment and the certificate issuers.
func (w watches) peers() error {
	for _, kind := range networkaddons.CertificateIssuers {
		if _, err := w.follow(kind); err != nil {
			return err
		}
	}
	deployments, err := watch.New(w.mgr, appsv1.SchemeGroupVersion.WithResource("deployments"), "")
	w.builder.WatchesRawSource(deployments.Labelled(virtoperator.Label).Source(w.onNotice))
	return err
}

// predecessor follows upstream's operator and its webhooks.
func (w watches) predecessor() (err error) {
	var sources []source.Source
	w.upstream, sources, err = upstream.NewWatch(w.mgr, w.served[0])
	for _, source := range sources {
		w.builder.WatchesRawSource(source)
	}
	return err
}

// inherited follows OpenShift's settings. Every replica follows the TLS profile, for its own servers.
func (w watches) inherited() error {
	everywhere := crdwatch.NewSet(manager.EveryReplica(w.mgr))
	for _, kind := range openshift.Kinds {
		set := w.set
		if kind == openshift.APIServer {
			set = everywhere
		}
		followed, err := set.AddUncached(kind)
		if err != nil {
			return err
		}
		w.kinds[kind] = followed
		w.builder.WatchesRawSource(followed.Changes(w.onChange)).WatchesRawSource(followed.Notify(w.onNotice))
	}
	apiServers := w.kinds[openshift.APIServer]
	return manager.FollowTLSProfile(w.mgr, w.env, (&ownTLS{reconciler: w.reconciler}).read,
		w.cache.Source(handler.EnqueueRequestsFromMapFunc(w.onObject), predicate.GenerationChangedPredicate{}),
		apiServers.Changes(w.onChange), apiServers.Notify(w.onNotice))
}

func (w watches) workload(workload kube.Kind) error {
	kind, err := w.set.AddUncached(workload)
	if err != nil {
		return err
	}
	w.builder.
		WatchesRawSource(kind.Changes(func(ctx context.Context) []ctrl.Request { return w.whileUninstalling(ctx, nil) })).
		WatchesRawSource(kind.Notify(w.whileUninstalling))
	return nil
}

// whileUninstalling passes on a workload's change only when it might unblock an uninstall.
func (w watches) whileUninstalling(ctx context.Context, _ *metav1.PartialObjectMetadata) []ctrl.Request {
	hc := stored.Kind.Empty()
	if w.cache.Get(ctx, w.served[0].NamespacedName, hc) != nil || !kube.Deleting(hc) {
		return nil
	}
	return w.served
}
