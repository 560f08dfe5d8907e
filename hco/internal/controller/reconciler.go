// Package controller does HCO's reading and writing. What to write is decided in component and health.
//
// A pass reads the HyperConverged and its few components from the API server, never from a cache, so it
// cannot mistake an old status for the answer to its own last write. Watches only start passes.
package controller

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/crons"
	"keelson.dev/hco/internal/health"
	"keelson.dev/hco/internal/monitoring"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/manager"
)

type reconciler struct {
	client   client.Client
	cache    client.Reader
	applier  *apply.Applier
	recorder events.EventRecorder
	webhooks *admission.Server
	env      manager.Environment
	options  Options
	watched  []watchedComponent

	metrics    *monitoring.Collector
	prometheus map[monitoring.Kind]*crdwatch.Kind
	crons      *crons.Watch
	issuers    []*crdwatch.Kind

	// specChanges holds, by kind, when a component's spec was last written. Only one pass runs at a time.
	specChanges  map[string]time.Time
	storeFailure atomic.Pointer[health.StoreFailure]
}

type watchedComponent struct {
	component.Component
	kind            *crdwatch.Kind
	expectedVersion string
}

// child is one component in one pass.
type child struct {
	health.Observation
	kind *crdwatch.Kind
	// unread is set if the component could not be read, so that its absence means nothing.
	unread bool
	// held is set if something that its spec or place depends on is not known yet.
	held bool
	// inTheWay names someone else's resource of its kind, if we have none.
	inTheWay string
	retries  []time.Duration
}

// pass is one Reconcile of the HyperConverged that is served.
type pass struct {
	*reconciler
	hc       stored.HyperConverged
	children []*child
	input    component.Input
	notices  []api.Condition
	requeue  manager.Requeue
}

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	hc, err := stored.Get(ctx, r.client, req.NamespacedName)
	if err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if req.NamespacedName != stored.Key(r.env.Namespace) {
		return manager.Retry(r.ignore(ctx, hc))
	}
	p, err := r.observe(ctx, hc)
	if err != nil {
		return ctrl.Result{}, err
	}

	if hc.DeletionTimestamp != nil {
		p.uninstall(ctx)
	} else {
		p.install(ctx)
	}
	return p.requeue.Result()
}

func (p *pass) install(ctx context.Context) {
	// Stored before any component exists, so that a crash cannot orphan one.
	switch err := finalizer.Ensure(ctx, p.client, p.hc.Raw, hcov1.Finalizer); {
	case err == nil:
		p.manage(ctx, "")
	case isRace(err):
		p.requeue.OnError(client.IgnoreNotFound(err))
	default:
		for _, c := range p.children {
			c.Err = err
		}
		p.reportRunning(ctx, "")
	}
}

// manage brings every component to its wanted state, and reports on them and on what blocks an uninstall.
func (p *pass) manage(ctx context.Context, blocker string) {
	p.observePeers(ctx)
	p.inParallel(func(c *child) { p.converge(ctx, c) })
	p.monitor(ctx)
	p.reportRunning(ctx, blocker)
}

// ignore tells a HyperConverged that it is not served, and never holds up its deletion.
func (r *reconciler) ignore(ctx context.Context, hc stored.HyperConverged) error {
	if hc.DeletionTimestamp != nil {
		return finalizer.Remove(ctx, r.client, hc.Raw, hcov1.Finalizer)
	}
	return client.IgnoreNotFound(hc.SaveStatus(ctx, r.client, health.Misplaced(hc.HyperConverged, r.env.Namespace, time.Now())))
}

// inParallel keeps a component whose webhook hangs from holding back the others.
func (p *pass) inParallel(do func(*child)) {
	var wg sync.WaitGroup
	for _, c := range p.children {
		wg.Go(func() { do(c) })
	}
	wg.Wait()
}
