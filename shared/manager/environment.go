package manager

import (
	"context"
	"errors"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/api"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/timing"
	"keelson.dev/shared/tlsprofile"
)

// Environment is what the process gives an operator to build its controllers with.
type Environment struct {
	Name      string
	Namespace string
	Version   string
	Webhooks  Webhooks
	Timings   timing.Timings

	Manager ctrl.Manager
	// Cache is the client for all reads, writes and watches.
	Cache     *cache.Cache
	Readiness *Readiness
	// StatusCheck is for the writer of the operator's own resource. Its Err belongs among the readiness checks.
	StatusCheck *pass.StatusCheck
	// TLS is the profile of the operator's own servers. Each of them has TLS.Configure among its options.
	TLS *tlsprofile.InForce
}

// NewWriter returns a writer with the process's timings. It goes through the cache, unless the options name a client.
func (env Environment) NewWriter(options pass.Options) (*pass.Writer, error) {
	if options.Client == nil {
		options.Client = env.Cache
	}
	options.Timings = env.Timings
	return pass.NewWriter(options)
}

// Controller describes one control loop.
type Controller struct {
	Name       string
	Reconciler reconcile.Reconciler
	// Sources start its passes.
	Sources []source.Source
	// Workers is how many passes run side by side, if more than one.
	Workers int
	// NewQueue replaces controller-runtime's priority queue.
	NewQueue func(name string, backOff workqueue.TypedRateLimiter[reconcile.Request]) cache.Queue
	// EveryReplica runs it in a replica that is not the leader too, where it must not write.
	EveryReplica bool
}

// Add runs a controller once the manager starts.
func (env Environment) Add(c Controller) error {
	options := pass.ControllerOptions(env.Timings)
	options.Reconciler, options.MaxConcurrentReconciles, options.NeedLeaderElection = c.Reconciler, c.Workers, new(!c.EveryReplica)
	options.NewQueue = c.NewQueue
	loop, err := controller.New(c.Name, env.Manager, options)
	if err != nil {
		return err
	}
	for _, s := range c.Sources {
		err = errors.Join(err, loop.Watch(s))
	}
	return err
}

// FollowTLSProfile keeps env.TLS at what read returns, in every replica. It reads whenever one of the sources
// enqueues any request. While read fails, the profile stays as it is.
func (env Environment) FollowTLSProfile(read func(context.Context) (*api.TLSSecurityProfile, error), sources ...source.Source) error {
	follow := func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
		profile, err := read(ctx)
		if err == nil {
			env.TLS.Set(profile)
		}
		return reconcile.Result{}, err
	}
	return env.Add(Controller{Name: "tls-profile", Reconciler: reconcile.Func(follow), Sources: sources, EveryReplica: true})
}
