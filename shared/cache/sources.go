package cache

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Queue is a controller's.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Handler enqueues the passes that a change calls for. It must not block.
type Handler func(Change, Queue)

// Enqueue answers every change with the same request.
func Enqueue(request reconcile.Request) Handler {
	return func(_ Change, queue Queue) { queue.Add(request) }
}

// Delayed returns a view of a queue whose requests wait, so that changes which come together share a pass.
func Delayed(queue Queue, delay time.Duration) Queue { return delayedQueue{queue, delay} }

type delayedQueue struct {
	Queue
	delay time.Duration
}

func (q delayedQueue) Add(request reconcile.Request) { q.AddAfter(request, q.delay) }

// If returns a handler that leaves out the changes which fail the test.
func (h Handler) If(test func(Change) bool) Handler {
	return func(change Change, queue Queue) {
		if test(change) {
			h(change, queue)
		}
	}
}

// Named returns a handler that leaves out the changes of objects with any other name.
func (h Handler) Named(names ...string) Handler {
	return h.If(func(change Change) bool { return change.Key.Name == "" || slices.Contains(names, change.Key.Name) })
}

// Source watches a scope for as long as a controller runs, and feeds that with the changes.
func (c *Cache) Source(scope Scope, handlers ...Handler) source.Source {
	return c.Sources([]Scope{scope}, handlers...)
}

// Sources is Source for several scopes with the same handlers.
func (c *Cache) Sources(scopes []Scope, handlers ...Handler) source.Source {
	return source.Func(func(ctx context.Context, queue Queue) error {
		for _, scope := range scopes {
			c.Watch(ctx, scope, func(change Change) {
				for _, handle := range handlers {
					handle(change, queue)
				}
			})
		}
		return nil
	})
}

// Signal tells controllers of something that is no object, with the change that means that anything may have changed.
// The zero value is ready for use.
type Signal struct {
	mu        sync.Mutex
	listeners []func()
}

// Raise calls the handlers.
func (s *Signal) Raise() {
	s.mu.Lock()
	listeners := s.listeners
	s.mu.Unlock()
	for _, listen := range listeners {
		listen()
	}
}

// Source calls the handler when the signal is raised, and once at the start, since it may have been before.
func (s *Signal) Source(handle Handler) source.Source {
	return source.Func(func(_ context.Context, queue Queue) error {
		s.mu.Lock()
		s.listeners = append(s.listeners, func() { handle(Change{}, queue) })
		s.mu.Unlock()
		handle(Change{}, queue)
		return nil
	})
}

// OnDemand is a source whose scopes are watched for as long as the controller's passes ask for them.
type OnDemand struct {
	cache      *Cache
	handlerFor func(Scope) Handler

	mu      sync.Mutex
	ctx     context.Context
	queue   Queue
	running map[Scope]context.CancelFunc
}

// OnDemand returns a source that watches nothing yet.
func (c *Cache) OnDemand(handlerFor func(Scope) Handler) *OnDemand {
	return &OnDemand{cache: c, handlerFor: handlerFor, running: map[Scope]context.CancelFunc{}}
}

// Start implements source.Source. A controller calls it before its first pass.
func (d *OnDemand) Start(ctx context.Context, queue Queue) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ctx, d.queue = ctx, queue
	return nil
}

// Set watches the given scopes, and stops watching all others.
func (d *OnDemand) Set(scopes ...Scope) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for scope, stop := range d.running {
		if !slices.Contains(scopes, scope) {
			stop()
			delete(d.running, scope)
		}
	}
	for _, scope := range scopes {
		if d.running[scope] == nil {
			ctx, stop := context.WithCancel(d.ctx)
			handle, queue := d.handlerFor(scope), d.queue
			d.cache.Watch(ctx, scope, func(change Change) { handle(change, queue) })
			d.running[scope] = stop
		}
	}
}

func (*OnDemand) String() string { return "scopes on demand" }
