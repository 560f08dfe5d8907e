package controller

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/election"
)

// followTLSProfile gives the operator's own servers the profile of the SSP resource that is served.
func followTLSProfile(mgr ctrl.Manager, env manager.Environment, scope election.Scope) error {
	read := func(ctx context.Context) (*api.TLSSecurityProfile, error) {
		ssp, err := election.InForce(ctx, mgr.GetCache(), mgr.GetClient(), scope)
		if ssp == nil {
			return nil, err
		}
		return ssp.Spec.TLSSecurityProfile, nil
	}
	ssps := kube.NewKind(sspv1.GroupVersion, "SSP").Metadata()
	return manager.FollowTLSProfile(mgr, env, read, source.Kind[client.Object](mgr.GetCache(), ssps, &handler.EnqueueRequestForObject{}, pass.BeyondStatus))
}
