// Package gate is how the installer starts and stops the controllers.
package gate

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/cache"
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
	// Changed is raised whenever the installation changes.
	Changed cache.Signal

	mu           sync.RWMutex // Held for reading throughout each pass of a controller.
	installation Installation
}

// Reconciler makes one pass under an installation.
type Reconciler func(context.Context, reconcile.Request, Installation) (reconcile.Result, error)

// Set returns once no pass runs under the previous installation any more.
func (g *Gate) Set(next Installation) {
	if g.holds(next) {
		return
	}
	g.mu.Lock()
	g.installation = next
	g.mu.Unlock()
	g.Changed.Raise()
}

// Close stops every controller. When it returns, none of them is writing.
func (g *Gate) Close() { g.Set(Installation{}) }

func (g *Gate) holds(installation Installation) bool {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return reflect.DeepEqual(g.installation, installation)
}

// Guard runs the reconciler while all the given CRDs are installed, and drops requests at other times.
// The controller must watch Changed to make up for those.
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
