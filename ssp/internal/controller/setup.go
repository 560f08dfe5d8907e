package controller

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/admission"
	"keelson.dev/shared/api"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/election"
	"keelson.dev/ssp/internal/failures"
	"keelson.dev/ssp/internal/operand"
	"keelson.dev/ssp/internal/webhook"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch
// +kubebuilder:rbac:groups=apiregistration.k8s.io,resources=apiservices,resourceNames=v1.template.openshift.io,verbs=get;list;watch
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kubevirt-hyperconverged,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kubevirt-hyperconverged,resources=leases,resourceNames=ssp-operator,verbs=get;update;delete
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=ssp-operator,verbs=get
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Setup adds the controller, with the watches that the operands ask for.
// It serves an SSP resource in the operator's own namespace, or in one of the further ones.
func Setup(env manager.Environment, settings operand.Settings, furtherNamespaces []string) error {
	settings.Namespace, settings.CertLifetime = env.Namespace, env.Webhooks.CertLifetime
	live, scope := env.Cache.Live(), append(election.Scope{env.Namespace}, furtherNamespaces...)
	webhooks, err := admission.NewServer(env, admission.Webhooks{Hooks: []admission.Hook{webhook.Hook(live, scope)}})
	if err != nil {
		return err
	}
	writer, err := env.NewWriter(pass.Options{Name: "ssp", Owner: operand.Owner, Events: env.Manager.GetEventRecorder(env.Name), StatusCheck: env.StatusCheck})
	if err != nil {
		return err
	}
	recorder, err := failures.Setup(env)
	if err != nil {
		return err
	}
	env.Readiness.Add("status", env.StatusCheck.Err)
	r := &reconciler{
		writer: writer, cache: env.Cache, live: live, webhooks: webhooks, version: env.Version, settings: settings, scope: scope,
		failures: recorder, handovers: handovers{byUID: map[types.UID]handover{}},
	}
	r.specScopes = env.Cache.OnDemand(r.handlerFor)
	return errors.Join(r.registerMetrics(), r.followTLSProfile(env), env.Add(manager.Controller{Name: "ssp", Reconciler: r, Sources: r.sources()}))
}

// followTLSProfile gives the operator's own servers the profile of the SSP resource that is served.
func (r *reconciler) followTLSProfile(env manager.Environment) error {
	read := func(ctx context.Context) (*api.TLSSecurityProfile, error) {
		ssp, err := election.InForce(ctx, r.cache, r.scope)
		if ssp == nil {
			return nil, err
		}
		return ssp.Spec.TLSSecurityProfile, nil
	}
	return env.FollowTLSProfile(read, r.resourceSources(cache.Enqueue(reconcile.Request{}).If(pass.BeyondStatus))...)
}
