package cluster

import (
	"slices"
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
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
	return c.Add(manager.Controller{Name: name, Reconciler: r, Sources: sources, Workers: workers, NewQueue: newTurns})
}

// turns is a queue that sets a request aside while its namespace is being served.
// The request keeps its priority and its back-off, so a new object still goes before its neighbours' retries.
type turns struct {
	priorityqueue.PriorityQueue[reconcile.Request]

	mu   sync.Mutex
	busy map[string]bool
	// lines holds what waits in each namespace, by priority and then by arrival.
	lines map[string][]waiter
}

type waiter struct {
	reconcile.Request
	priority int
}

func newTurns(name string, backOff workqueue.TypedRateLimiter[reconcile.Request]) cache.Queue {
	queue := priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = backOff })
	return &turns{PriorityQueue: queue, busy: map[string]bool{}, lines: map[string][]waiter{}}
}

// GetWithPriority waits for a request whose namespace is free.
func (t *turns) GetWithPriority() (req reconcile.Request, priority int, shutdown bool) {
	for {
		req, priority, shutdown = t.PriorityQueue.GetWithPriority()
		if shutdown || t.take(waiter{req, priority}) {
			return req, priority, shutdown
		}
		t.PriorityQueue.Done(req)
	}
}

// Done frees the namespace, and calls the first in its line.
func (t *turns) Done(req reconcile.Request) {
	t.PriorityQueue.Done(req)
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.busy, req.Namespace)
	if line := t.lines[req.Namespace]; len(line) > 0 {
		t.AddWithOpts(priorityqueue.AddOpts{Priority: new(line[0].priority)}, line[0].Request)
	} else {
		delete(t.lines, req.Namespace)
	}
}

// take reports whether it is the request's turn. One that was called and comes too late keeps its place.
func (t *turns) take(next waiter) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	line, isFree := t.lines[next.Namespace], !t.busy[next.Namespace]
	if !isFree && slices.ContainsFunc(line, func(w waiter) bool { return w.Request == next.Request && w.priority >= next.priority }) {
		return false
	}
	line = slices.DeleteFunc(line, func(w waiter) bool { return w.Request == next.Request })
	if !isFree {
		line = append(line, next)
		slices.SortStableFunc(line, func(a, b waiter) int { return b.priority - a.priority })
	}
	t.busy[next.Namespace], t.lines[next.Namespace] = true, line
	return isFree
}
