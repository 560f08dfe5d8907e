package controller

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/crons"
	"keelson.dev/hco/internal/monitoring"
	"keelson.dev/hco/internal/nodes"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/hco/internal/virtoperator"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/doorbell"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/workloads"
)

// watch adds the controller, with all that starts a pass.
func (r *reconciler) watch(mgr ctrl.Manager, getenv func(string) string) (err error) {
	w := watches{mgr: mgr, kinds: crdwatch.NewSet(mgr), served: []ctrl.Request{{NamespacedName: stored.Key(r.env.Namespace)}}}
	w.builder = ctrl.NewControllerManagedBy(mgr).Named("hyperconverged").WithOptions(manager.ControllerOptions()).
		Watches(stored.Empty(), manager.EnqueueSelf()).
		Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(w.onObject), builder.WithPredicates(nodes.Changed)).
		WatchesRawSource(r.webhooks.Changes(w.onChange))

	for _, c := range component.All {
		kind, err := w.component(c)
		if err != nil {
			return err
		}
		c.Required = c.Required || slices.Contains(r.options.Required, c.Kind)
		r.watched = append(r.watched, watchedComponent{Component: c, kind: kind, expectedVersion: getenv(c.VersionEnv)})
	}
	if r.issuers, err = w.peers(); err != nil {
		return err
	}
	for _, kind := range workloads.All() {
		if err := w.workload(kind); err != nil {
			return err
		}
	}
	if r.crons, err = crons.NewWatch(w.kinds); err != nil {
		return err
	}
	for _, source := range r.crons.Sources(w.served[0]) {
		w.builder.WatchesRawSource(source)
	}
	if r.prometheus, err = w.monitoring(r.env.Namespace); err != nil {
		return err
	}
	return w.builder.Complete(r)
}

// watches start a pass over the one HyperConverged that is served.
type watches struct {
	mgr     ctrl.Manager
	builder *builder.Builder
	kinds   *crdwatch.Set
	served  []ctrl.Request
}

func (w watches) onChange(context.Context) []ctrl.Request { return w.served }

func (w watches) onObject(context.Context, client.Object) []ctrl.Request { return w.served }

func (w watches) onRing(context.Context, *metav1.PartialObjectMetadata) []ctrl.Request {
	return w.served
}

func (w watches) component(c component.Component) (*crdwatch.Kind, error) {
	if c.PriorityClass != nil {
		bell, err := doorbell.New(w.mgr, schedulingv1.SchemeGroupVersion.WithResource("priorityclasses"), "metadata.name="+c.PriorityClass.Name)
		if err != nil {
			return nil, err
		}
		w.builder.WatchesRawSource(bell.Source(w.onRing))
	}
	kind, err := w.kinds.Add(crdwatch.Options{CRD: c.CRD, Object: c.Empty(), Uncached: true})
	if err != nil {
		return nil, err
	}
	w.builder.WatchesRawSource(kind.Changes(w.onChange)).WatchesRawSource(kind.Doorbell(w.onRing))
	return kind, nil
}

// peers follows virt-operator's Deployment and the certificate issuers, and returns the kinds of those.
func (w watches) peers() (issuers []*crdwatch.Kind, err error) {
	deployments, err := doorbell.New(w.mgr, appsv1.SchemeGroupVersion.WithResource("deployments"), "")
	if err != nil {
		return nil, err
	}
	w.builder.WatchesRawSource(deployments.Labelled(virtoperator.Label).Source(w.onRing))

	for crd, gvk := range component.CertificateIssuers {
		empty := &unstructured.Unstructured{}
		empty.SetGroupVersionKind(gvk)
		kind, err := w.kinds.Add(crdwatch.Options{CRD: crd, Object: empty, Uncached: true})
		if err != nil {
			return nil, err
		}
		w.builder.WatchesRawSource(kind.Changes(w.onChange))
		issuers = append(issuers, kind)
	}
	return issuers, nil
}

func (w watches) monitoring(namespace string) (map[monitoring.Kind]*crdwatch.Kind, error) {
	service, err := doorbell.New(w.mgr, corev1.SchemeGroupVersion.WithResource("services"), "metadata.name="+monitoring.Name)
	if err != nil {
		return nil, err
	}
	w.builder.WatchesRawSource(service.In(namespace).Source(w.onRing))

	onOurs := func(_ context.Context, obj *metav1.PartialObjectMetadata) []ctrl.Request {
		if obj != nil && obj.Name != monitoring.Name {
			return nil
		}
		return w.served
	}
	kinds := map[monitoring.Kind]*crdwatch.Kind{}
	for _, k := range []monitoring.Kind{monitoring.ServiceMonitor, monitoring.PrometheusRule} {
		if kinds[k], err = w.kinds.Add(crdwatch.Options{CRD: k.CRD, Object: k.Empty(), Uncached: true}); err != nil {
			return nil, err
		}
		w.builder.WatchesRawSource(kinds[k].Changes(w.onChange)).WatchesRawSource(kinds[k].Doorbell(onOurs))
	}
	return kinds, nil
}

func (w watches) workload(workload workloads.Kind) error {
	empty := &unstructured.Unstructured{}
	empty.SetGroupVersionKind(workload.GroupVersionKind)
	kind, err := w.kinds.Add(crdwatch.Options{CRD: workload.CRD, Object: empty, Uncached: true})
	if err != nil {
		return err
	}
	w.builder.
		WatchesRawSource(kind.Changes(func(ctx context.Context) []ctrl.Request { return w.whileUninstalling(ctx, nil) })).
		WatchesRawSource(kind.Doorbell(w.whileUninstalling))
	return nil
}

// whileUninstalling passes on a workload's change only when it might unblock an uninstall.
func (w watches) whileUninstalling(ctx context.Context, _ *metav1.PartialObjectMetadata) []ctrl.Request {
	hc := stored.Empty()
	if w.mgr.GetCache().Get(ctx, w.served[0].NamespacedName, hc, client.UnsafeDisableDeepCopy) != nil || hc.GetDeletionTimestamp() == nil {
		return nil
	}
	return w.served
}
