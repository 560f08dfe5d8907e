package controller

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/liveness"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/shared/cached"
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
	w.builder = ctrl.NewControllerManagedBy(mgr).Named("hyperconverged").WithOptions(pass.ControllerOptions(r.env.Timings)).
		WatchesRawSource(r.stacks.Source(pass.EnqueueSelf())).
		WatchesRawSource(r.stacks.Source(w.noteSettings())).
		WatchesRawSource(r.stacks.Source(w.noteVanished())).
		WatchesRawSource(r.stacks.Source(handler.EnqueueRequestsFromMapFunc(w.onOtherStack))).
		Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(w.onObject), builder.WithPredicates(nodes.Changed)).
		WatchesRawSource(r.webhooks.Changes(w.onChange)).
		WatchesRawSource(r.env.Vitals.Changes(w.onChange))

	if r.crons, err = crons.NewWatch(w.set, r.env.Timings); err != nil {
		return err
	}
	for _, source := range r.crons.Sources(w.served[0]) {
		w.builder.WatchesRawSource(source)
	}
	w.cache(upstream.Scopes(r.env.Namespace)...)
	w.cache(peeroperator.KubeVirtScopes...)
	w.cache(cached.Scope{Kind: kube.Namespace, Name: r.env.Namespace})
	w.builder.WatchesRawSource(r.cached.Source(history.Scope(r.env.Namespace), w.onOthersWrite))
	errs := []error{w.inherited(), w.addOnDemand()}
	for _, kind := range networkaddons.CertificateIssuers {
		_, err := w.follow(kind)
		errs = append(errs, err)
	}
	for _, c := range component.All {
		errs = append(errs, w.component(c, getenv(c.VersionEnv)))
	}
	for _, a := range installed.Accessories {
		errs = append(errs, w.accessory(a))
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

func (w watches) onCached(context.Context, cached.Change) []ctrl.Request { return w.served }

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

// cache keeps scopes of built-in kinds in memory, and starts a pass when they change.
func (w watches) cache(scopes ...cached.Scope) {
	for _, scope := range scopes {
		w.builder.WatchesRawSource(w.cached.Source(scope, w.onCached))
	}
}

// cacheWhileServed does the same for a kind that comes and goes.
func (w watches) cacheWhileServed(scope cached.Scope) error {
	kind, err := w.follow(scope.Kind)
	if err == nil {
		w.builder.WatchesRawSource(kind.WhileServed(w.cached.Source(scope, w.onCached)))
	}
	return err
}

func (w watches) component(c component.Component, expectedVersion string) error {
	err := w.cacheWhileServed(cached.Scope{Kind: c.APIKind(), Whole: true})
	if err != nil {
		return err
	}
	c.Required = c.Required || slices.Contains(w.options.Required, c.Kind)
	watched := watchedComponent{Component: c, expectedVersion: expectedVersion}
	if c.Operator != "" {
		if watched.operator, err = liveness.NewWatch(w.mgr, w.cached, client.ObjectKey{Namespace: w.env.Namespace, Name: c.Operator}, w.env.Timings.LeaseSilence); err != nil {
			return err
		}
		w.builder.WatchesRawSource(watched.operator.Source(w.served[0]))
		w.cache(cached.Scope{Kind: kube.Deployment, Namespace: w.env.Namespace, Name: c.Operator})
	}
	w.components = append(w.components, watched)
	return nil
}

func (w watches) accessory(a component.Accessory) error {
	scope := cached.Scope{Kind: a.Kind, Namespace: a.Key(w.env.Namespace).Namespace, Name: a.Name, Whole: true}
	if a.Kind == a.EnabledBy {
		return w.cacheWhileServed(scope)
	}
	w.cache(scope)
	_, err := w.follow(a.EnabledBy)
	return err
}

// inherited follows OpenShift's settings. Every replica follows the TLS profile, for its own servers.
func (w watches) inherited() error {
	apiServers, err := crdwatch.NewSet(manager.EveryReplica(w.mgr)).AddUncached(openshift.APIServer)
	if err != nil {
		return err
	}
	w.kinds[openshift.APIServer] = apiServers
	w.builder.WatchesRawSource(apiServers.Changes(w.onChange))
	errs := []error{manager.FollowTLSProfile(w.mgr, w.env, (&ownTLS{reconciler: w.reconciler}).read,
		w.stacks.Source(handler.EnqueueRequestsFromMapFunc(w.onObject), predicate.GenerationChangedPredicate{}),
		apiServers.Changes(w.onChange), apiServers.Notify(w.onNotice))}
	for _, kind := range openshift.Kinds {
		errs = append(errs, w.cacheWhileServed(cached.Scope{Kind: kind}))
	}
	return errors.Join(errs...)
}

// onDemand holds the watches that depend on the HyperConverged.
type onDemand struct {
	// version follows the HyperConverged in the version that it is loaded in.
	version *watch.OnDemand[kube.Kind]
	// workloads are followed only during an uninstall, which the end of one may unblock. A cluster can have any number.
	workloads *watch.OnDemand[kube.Kind]
}

func (w watches) addOnDemand() error {
	for _, kind := range workloads.All() {
		if _, err := w.follow(kube.KindOf(kind.GroupVersionKind)); err != nil {
			return err
		}
	}
	w.onDemand = onDemand{
		workloads: watch.NewOnDemand(w.workloadSource),
		version: watch.NewOnDemand(func(kind kube.Kind) source.Source {
			return w.cached.Source(cached.Scope{Kind: kind, Namespace: w.env.Namespace, Name: hcov1.Name}, w.onOthersWrite)
		}),
	}
	w.builder.WatchesRawSource(w.onDemand.version).WatchesRawSource(w.onDemand.workloads)
	return nil
}

// onOthersWrite starts no pass for the operator's own writes. pass.EnqueueSelf puts those of the HyperConverged through the back-off.
func (w watches) onOthersWrite(_ context.Context, change cached.Change) []ctrl.Request {
	if change.Known {
		return nil
	}
	return w.served
}

// watchWhatMatters fits the watches to the HyperConverged that has just been loaded, which may be nil.
func (r *reconciler) watchWhatMatters(ctx context.Context, hc *unstructured.Unstructured) error {
	var mayBlock []kube.Kind
	var err error
	if hc != nil && kube.Deleting(hc) {
		mayBlock, err = r.servedWorkloadKinds(ctx)
	}
	return errors.Join(err, r.onDemand.version.Keep(r.loader.Kind()), r.onDemand.workloads.Keep(mayBlock...))
}

// servedWorkloadKinds returns each in the version in which a search for workloads finds it.
func (r *reconciler) servedWorkloadKinds(ctx context.Context) (served []kube.Kind, _ error) {
	var errs []error
	for _, kind := range workloads.All() {
		if usual := kube.KindOf(kind.GroupVersionKind); r.kinds[usual].State() != crdwatch.Absent {
			served = append(served, usual)
			continue
		}
		version, err := kind.OtherVersion(ctx, r.live)
		if version != "" {
			served = append(served, kube.KindOf(kind.GroupKind().WithVersion(version)))
		}
		errs = append(errs, err)
	}
	return served, errors.Join(errs...)
}

func (w watches) workloadSource(kind kube.Kind) source.Source {
	return source.Func(func(ctx context.Context, queue requestQueue) error {
		objects, err := watch.New(w.mgr, kind.Resource(), "")
		if err != nil {
			return err
		}
		return objects.Source(w.onNotice).Start(ctx, queue)
	})
}
