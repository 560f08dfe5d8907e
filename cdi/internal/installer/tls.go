package installer

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/api"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/tlsprofile"
)

// followTLSProfile gives the operator's own servers the profile of the CDI resource that is in force.
func followTLSProfile(mgr ctrl.Manager, env manager.Environment) error {
	read := func(ctx context.Context) (*api.TLSSecurityProfile, error) {
		cached := kinds.CDI.EmptyList()
		if err := mgr.GetCache().List(ctx, cached); err != nil {
			return nil, err
		}
		all := make([]resource, len(cached.Items))
		for i := range all {
			all[i] = newResource(&cached.Items[i])
		}
		elected := elect(all)
		for _, cdi := range all {
			if cdi.Name == elected { // The typed form has no config at all if one quantity in it is bad.
				return tlsprofile.At(cdi.primary.Stored, "spec", "config", "tlsSecurityProfile")
			}
		}
		return nil, nil
	}
	return manager.FollowTLSProfile(mgr, env, read, source.Kind[client.Object](mgr.GetCache(), kinds.CDI.Empty(), &handler.EnqueueRequestForObject{}))
}
