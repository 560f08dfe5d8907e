package controller

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/health"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/hco/internal/webhook"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/doorbell"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/workloads"
)

// +kubebuilder:rbac:groups=hco.kubevirt.io,resources=hyperconvergeds,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=hco.kubevirt.io,resources=hyperconvergeds/status,verbs=update
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes,verbs=list;watch
// +kubebuilder:rbac:groups=kubevirt.io,resources=virtualmachines;virtualmachineinstances,verbs=list;watch
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch,namespace=kubevirt-hyperconverged

// Setup adds the HyperConverged's controller, its webhook and the readiness check. getenv gives the expected versions.
func Setup(ctx context.Context, mgr ctrl.Manager, env manager.Environment, limits health.Limits, getenv func(string) string) error {
	webhooks, err := admission.Serve(mgr, env, webhook.Hook(mgr.GetClient(), env.Namespace))
	if err != nil {
		return err
	}
	r := &reconciler{
		webhooks: webhooks,
		client:   mgr.GetClient(),
		applier:  apply.New(mgr.GetClient(), mgr.GetClient(), component.Owner),
		recorder: mgr.GetEventRecorder(component.Owner.Operator),
		env:      env,
		limits:   limits,
	}

	// Asked for now, so that the cache also fills in a replica that is not the leader.
	if _, err := mgr.GetCache().GetInformer(ctx, stored.Empty()); err != nil {
		return err
	}
	env.Readiness.Add("stack", func(ctx context.Context) error { return r.ready(ctx, mgr.GetCache()) })

	builder := ctrl.NewControllerManagedBy(mgr).
		Named("hyperconverged").
		WithOptions(manager.ControllerOptions()).
		Watches(stored.Empty(), manager.EnqueueSelf())
	kinds := crdwatch.NewSet(mgr)
	served := []ctrl.Request{{NamespacedName: stored.Key(env.Namespace)}}
	wake := func(context.Context) []ctrl.Request { return served }
	builder.WatchesRawSource(webhooks.Changes(wake))

	for _, c := range component.All {
		kind, err := kinds.Add(crdwatch.Options{CRD: c.CRD, Object: c.Empty(), Uncached: true})
		if err != nil {
			return err
		}
		r.watched = append(r.watched, watchedComponent{Component: c, kind: kind, expectedVersion: getenv(c.VersionEnv)})
		builder.WatchesRawSource(kind.Changes(wake))
		builder.WatchesRawSource(kind.Doorbell(func(context.Context, *metav1.PartialObjectMetadata) []ctrl.Request { return served }))
	}

	for _, w := range workloads.All() {
		empty := &unstructured.Unstructured{}
		empty.SetGroupVersionKind(w.GroupVersionKind)
		kind, err := kinds.Add(crdwatch.Options{CRD: w.CRD, Object: empty, Uncached: true})
		if err != nil {
			return err
		}
		ring := whileUninstalling(mgr.GetCache(), served)
		builder.WatchesRawSource(kind.Changes(func(ctx context.Context) []ctrl.Request { return ring(ctx, nil) }))
		builder.WatchesRawSource(kind.Doorbell(ring))
	}
	return builder.Complete(r)
}

// whileUninstalling passes on a workload's change only when it might unblock an uninstall.
func whileUninstalling(cache client.Reader, served []ctrl.Request) doorbell.MapFunc {
	return func(ctx context.Context, _ *metav1.PartialObjectMetadata) []ctrl.Request {
		hc := stored.Empty()
		if cache.Get(ctx, served[0].NamespacedName, hc, client.UnsafeDisableDeepCopy) != nil || hc.GetDeletionTimestamp() == nil {
			return nil
		}
		return served
	}
}
