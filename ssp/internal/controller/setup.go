package controller

import (
	"errors"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"

	"keelson.dev/shared/admission"
	"keelson.dev/shared/cached"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/election"
	"keelson.dev/ssp/internal/operand"
	"keelson.dev/ssp/internal/webhook"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch
// +kubebuilder:rbac:groups=apiregistration.k8s.io,resources=apiservices,resourceNames=v1.template.openshift.io,verbs=get;list;watch
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kubevirt-hyperconverged,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kubevirt-hyperconverged,resources=leases,resourceNames=ssp-operator,verbs=get;update;delete
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=ssp-operator,verbs=get
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Setup adds the controller to the manager, with the watches that the operands ask for.
// It serves an SSP resource in the operator's own namespace, or in one of the further ones.
func Setup(mgr ctrl.Manager, env manager.Environment, settings operand.Settings, furtherNamespaces []string) error {
	settings.Namespace, settings.CertLifetime = env.Namespace, env.Webhooks.CertLifetime
	live, scope := mgr.GetClient(), append(election.Scope{env.Namespace}, furtherNamespaces...)
	webhooks, err := admission.Serve(mgr, env, webhook.Hook(live, scope))
	if err != nil {
		return err
	}
	memory, err := cached.New(mgr)
	if err != nil {
		return err
	}
	writer, err := pass.NewWriter(pass.Options{
		Name: "ssp", Live: live, Cached: memory, Owner: operand.Owner, Events: mgr.GetEventRecorder(env.Name), Vitals: env.Vitals,
		Timings: env.Timings,
	})
	if err != nil {
		return err
	}
	env.Readiness.Add("status", env.Vitals.Err)
	r := &reconciler{
		writer: writer, live: live, cached: memory, ssps: mgr.GetCache(), webhooks: webhooks, version: env.Version, settings: settings, scope: scope,
		optional: map[*operand.Kind]*crdwatch.Kind{}, handovers: handovers{byUID: map[types.UID]handover{}},
	}
	return errors.Join(r.registerMetrics(), followTLSProfile(mgr, env, scope), r.watch(mgr, env))
}
