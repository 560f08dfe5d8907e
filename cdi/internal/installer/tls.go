package installer

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"

	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/shared/api"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/tlsprofile"
)

// followTLSProfile gives the operator's own servers the profile of the CDI resource that is in force.
func (r *reconciler) followTLSProfile() error {
	read := func(ctx context.Context) (*api.TLSSecurityProfile, error) {
		all, err := r.listResources(ctx)
		elected := elect(all)
		for _, cdi := range all {
			if cdi.Name == elected { // The typed form has no config at all if one quantity in it is bad.
				return tlsprofile.At(cdi.primary.Stored, "spec", "config", "tlsSecurityProfile")
			}
		}
		return nil, err
	}
	return r.FollowTLSProfile(read, r.Cache.Source(cluster.Resources, cache.Enqueue(ctrl.Request{})))
}
