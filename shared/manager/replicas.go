package manager

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/api"
	"keelson.dev/shared/pass"
)

// EveryReplica returns a view of the manager that runs whatever is added to it without waiting to be the leader.
// Nothing that writes may be added.
func EveryReplica(mgr ctrl.Manager) ctrl.Manager { return everyReplica{mgr} }

type everyReplica struct{ ctrl.Manager }

func (m everyReplica) Add(r manager.Runnable) error { return m.Manager.Add(unelected{r}) }

type unelected struct{ manager.Runnable }

func (unelected) NeedLeaderElection() bool { return false }

// FollowTLSProfile keeps env.TLS at what read returns, in every replica. It reads whenever one of the sources
// enqueues any request. While read fails, the profile stays as it is.
func FollowTLSProfile(mgr ctrl.Manager, env Environment, read func(context.Context) (*api.TLSSecurityProfile, error), sources ...source.Source) error {
	builder := ctrl.NewControllerManagedBy(EveryReplica(mgr)).Named("tls-profile").WithOptions(pass.ControllerOptions(env.Timings))
	for _, s := range sources {
		builder.WatchesRawSource(s)
	}
	return builder.Complete(reconcile.Func(func(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
		profile, err := read(ctx)
		if err == nil {
			env.TLS.Set(profile)
		}
		return Retry(err)
	}))
}
