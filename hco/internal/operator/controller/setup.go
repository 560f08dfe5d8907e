package controller

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/operator/monitoring"
	"keelson.dev/hco/internal/operator/webhook"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/cached"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=hco.kubevirt.io,resources=hyperconvergeds,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=hco.kubevirt.io,resources=hyperconvergeds/status,verbs=patch
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes,verbs=list;watch
// +kubebuilder:rbac:groups=kubevirt.io,resources=virtualmachines;virtualmachineinstances;virtualmachineinstancereplicasets,verbs=list;watch
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=create,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=hco-operator,verbs=get;update;delete,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=hco-operator,verbs=get
// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch,namespace=kubevirt-hyperconverged

// Options come from hco-operator's flags.
type Options struct {
	Limits health.Limits
	// Required are the components that must be installed, besides those that always must.
	Required component.Names
	// KubeVirtNamespace is virt-operator's. If it is "", that is looked for.
	KubeVirtNamespace string
	// ConversionPort is zero if the operator does not convert between the API versions.
	ConversionPort int
}

// Setup adds the HyperConverged's controller, its webhooks and the readiness check. getenv gives the expected versions.
func Setup(ctx context.Context, mgr ctrl.Manager, env manager.Environment, stacks *stored.Cache, options Options, getenv func(string) string) error {
	webhooks, err := admission.ServeWithConversion(mgr, env, webhook.Conversion(options.ConversionPort, env.Namespace),
		webhook.Hook(mgr.GetClient(), mgr.GetCache(), env.Namespace), webhook.DeletionHook(mgr.GetClient(), env.Namespace, options.KubeVirtNamespace))
	if err != nil {
		return err
	}
	env.Vitals.Grace = options.Limits.FailureGrace
	memory, err := cached.New(mgr)
	if err != nil {
		return err
	}
	writer, err := pass.NewWriter(pass.Options{
		Name: "hco", Live: mgr.GetClient(), Cached: memory, Owner: component.Owner, Events: mgr.GetEventRecorder(env.Name), Vitals: env.Vitals,
		Timings: env.Timings,
	})
	if err != nil {
		return err
	}
	r := &reconciler{
		writer: writer, live: mgr.GetClient(), cached: memory, stacks: stacks, nodes: mgr.GetCache(), webhooks: webhooks, env: env, options: options,
		loader: stored.Loader{Reader: stored.Recent{Client: memory, Cache: stacks}, FieldManager: component.Owner.FieldManager, Grace: options.Limits.FailureGrace},
		kinds:  map[kube.Kind]*crdwatch.Kind{}, specChanges: map[string]time.Time{}, started: time.Now(),
		archive: &archive{store: history.Store{Reader: memory, Namespace: env.Namespace}},
	}

	// Asked for now, so that the cache also fills in a replica that is not the leader.
	if _, err := mgr.GetCache().GetInformer(ctx, &corev1.Node{}); err != nil {
		return err
	}
	env.Readiness.Add("stack", r.ready)
	r.metrics = monitoring.NewCollector(r.stacks, env.Namespace, options.Limits.RolloutDeadline, r.ready)
	if err := metrics.Registry.Register(r.metrics); err != nil {
		return err
	}

	return r.watch(mgr, getenv)
}
