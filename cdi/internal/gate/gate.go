// Package gate is how the installer starts and stops the controllers.
package gate

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Installation is what the controllers need to know about the CDI resource that is in force.
// The zero value stops them all.
type Installation struct {
	// CRDs names the kinds that are both ours and served.
	CRDs []string
	// Labels are the app.kubernetes.io labels of all that the controllers make or maintain.
	Labels map[string]string
	// AdoptClaims lets a DataVolume take over an existing PVC, unless it says otherwise.
	AdoptClaims bool
}

// Serves reports whether all the given CRDs are installed.
func (i Installation) Serves(crds ...string) bool {
	return !slices.ContainsFunc(crds, func(crd string) bool { return !slices.Contains(i.CRDs, crd) })
}

// Gate lets a controller work only while its kinds are installed. It starts closed, and the installer
// sets it from what each pass observes, so a restart loses nothing.
type Gate struct {
	mu           sync.RWMutex // Held for reading throughout each pass of a controller.
	installation Installation
	listeners    []func()
}

// Reconciler makes one pass under an installation.
type Reconciler func(context.Context, reconcile.Request, Installation) (reconcile.Result, error)

// Set returns once no pass runs under the previous installation any more.
func (g *Gate) Set(next Installation) {
	if g.holds(next) {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()

	g.installation = next
	for _, wake := range g.listeners {
		go wake()
	}
}

// Close stops every controller. When it returns, none of them is writing.
func (g *Gate) Close() { g.Set(Installation{}) }

func (g *Gate) holds(installation Installation) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return reflect.DeepEqual(g.installation, installation)
}

// Guard runs the reconciler while all the given CRDs are installed, and drops requests at other times.
// The controller must watch Changes to make up for those.
func (g *Gate) Guard(guarded Reconciler, crds ...string) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
		g.mu.RLock()
		defer g.mu.RUnlock()

		if !g.installation.Serves(crds...) {
			return reconcile.Result{}, nil
		}
		result, err := guarded(ctx, req, g.installation)
		result.Priority = new(handler.LowPriority) // One tenant's many retries must not hold up another's new object.
		return result, err
	})
}

// Changes enqueues all of a controller's objects whenever the installation changes.
func (g *Gate) Changes(all func(context.Context) []reconcile.Request) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		wake := func() {
			for _, request := range all(ctx) {
				queue.Add(request)
			}
		}
		g.mu.Lock()
		defer g.mu.Unlock()

		g.listeners = append(g.listeners, wake)
		go wake() // The gate may have opened before this controller started.
		return nil
	})
}
