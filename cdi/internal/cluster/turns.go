package cluster

import (
	"context"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/cache"
	"keelson.dev/shared/manager"
)

// workers is how many namespaces a controller serves at once.
const workers = 8

// AddByNamespace adds a controller that serves namespaces side by side, and the objects of each in turn.
// So a tenant with slow webhooks or many objects ties up one worker, and no two of its passes meet on a volume.
func (c *Cluster) AddByNamespace(name string, r reconcile.Reconciler, sources ...source.Source) error {
	t := &turns{reconciler: r, busy: map[string]bool{}, waiting: map[string][]reconcile.Request{}}
	learnQueue := source.Func(func(_ context.Context, queue cache.Queue) error {
		t.enqueue = queue.Add
		return nil
	})
	return c.Add(manager.Controller{Name: name, Reconciler: t, Sources: append(sources, learnQueue), Workers: workers})
}

// turns sets a request aside while its namespace is being served.
type turns struct {
	reconciler reconcile.Reconciler
	enqueue    func(reconcile.Request)

	mu      sync.Mutex
	busy    map[string]bool
	waiting map[string][]reconcile.Request
}

func (t *turns) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	if !t.take(req) {
		return reconcile.Result{}, nil
	}
	defer t.passOn(req.Namespace)
	return t.reconciler.Reconcile(ctx, req)
}

// take reports whether it is the request's turn. Otherwise it is enqueued again when that comes.
func (t *turns) take(req reconcile.Request) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.busy[req.Namespace] {
		t.busy[req.Namespace] = true
		return true
	}
	if waiting := t.waiting[req.Namespace]; !slices.Contains(waiting, req) {
		t.waiting[req.Namespace] = append(waiting, req)
	}
	return false
}

func (t *turns) passOn(namespace string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.busy, namespace)
	if waiting := t.waiting[namespace]; len(waiting) > 0 {
		t.enqueue(waiting[0])
		t.waiting[namespace] = waiting[1:]
	} else {
		delete(t.waiting, namespace)
	}
}
