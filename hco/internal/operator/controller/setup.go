package controller

import (
	"errors"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/liveness"
	"keelson.dev/hco/internal/cluster/neighbours"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/operator/collector"
	"keelson.dev/hco/internal/operator/webhook"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/workloads"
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

// Setup adds the HyperConverged's controller, its webhooks and the readiness check.
func Setup(env manager.Environment, crd cache.Outline, options Options, expected component.Versions) error {
	env.StatusCheck.Grace = options.Limits.FailureGrace
	r := &reconciler{
		env: env, options: options, key: stored.Key(env.Namespace), started: time.Now(), cache: env.Cache, live: env.Cache.Live(),
		nodes: nodes.NewWatch(env.Cache), crons: crons.NewWatch(env.Cache, env.Timings), components: watchComponents(env, options, expected),
		expected: expected, trust: neighbours.NewTrust(env.Cache),
		conversion: newConversion(env, options.Limits.FailureGrace), specChanges: map[string]time.Time{}, schemas: map[string]knownSchema{},
		archive: &archive{store: history.Store{Reader: env.Cache, Namespace: env.Namespace}},
	}
	r.blockers = env.Cache.OnDemand(func(cache.Scope) cache.Handler { return r.enqueue })

	// The webhooks, the probes and the metrics read these in every replica.
	env.Cache.Preload(stored.Scope, r.nodes.Scope)
	env.Cache.Follow(workloads.All()...)
	env.Readiness.Add("stack", r.ready)
	r.metrics = collector.New(env.Cache.LastKnown(), env.Namespace, options.Limits.RolloutDeadline, r.ready)

	var webhooksErr, writerErr error
	r.webhooks, webhooksErr = admission.NewServer(env, admission.Webhooks{
		Hooks:      []admission.Hook{webhook.Hook(r.live, r.nodes, env.Namespace), webhook.DeletionHook(r.live, env.Namespace, options.KubeVirtNamespace)},
		Conversion: webhook.Conversion(options.ConversionPort, crd, env.Namespace),
	})
	r.writer, writerErr = env.NewWriter(pass.Options{
		Name: "hco", Client: r.conversion, Owner: component.Owner, Events: env.Manager.GetEventRecorder(env.Name), StatusCheck: env.StatusCheck,
	})
	if err := errors.Join(webhooksErr, writerErr); err != nil {
		return err
	}
	return errors.Join(
		metrics.Registry.Register(r.metrics),
		metrics.Registry.Register(collector.Fleet{Cache: env.Cache.LastKnown(), Nodes: r.nodes, Namespace: env.Namespace}),
		r.followTLSProfile(),
		env.Add(r.conversion.controller()),
		env.Add(manager.Controller{Name: "hyperconverged", Reconciler: r, Sources: r.sources()}))
}

// watchedComponent is a component as this operator was told to treat it.
type watchedComponent struct {
	component.Component
	// operator is nil if Keelson ships none for the component.
	operator        *liveness.Watch
	expectedVersion string
}

func watchComponents(env manager.Environment, options Options, expected component.Versions) (all []watchedComponent) {
	for _, c := range component.All {
		c.Required = c.Required || slices.Contains(options.Required, c.Kind)
		watched := watchedComponent{Component: c, expectedVersion: expected[c.Kind]}
		if c.Operator != "" {
			watched.operator = liveness.NewWatch(env.Cache, client.ObjectKey{Namespace: env.Namespace, Name: c.Operator}, env.Timings.LeaseSilence)
		}
		all = append(all, watched)
	}
	return all
}
