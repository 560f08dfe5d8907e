package watch

import (
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// OnDemand is a source that runs others, each for as long as the controller's passes ask for it.
type OnDemand[K comparable] struct {
	newSource func(K) source.Source

	mu      sync.Mutex
	ctx     context.Context
	queue   workqueue.TypedRateLimitingInterface[reconcile.Request]
	running map[K]context.CancelFunc
}

// NewOnDemand returns one that runs no source yet.
func NewOnDemand[K comparable](newSource func(K) source.Source) *OnDemand[K] {
	return &OnDemand[K]{newSource: newSource, running: map[K]context.CancelFunc{}}
}

// Start implements source.Source. A controller calls it before its first pass.
func (d *OnDemand[K]) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.ctx, d.queue = ctx, queue
	return nil
}

// Keep starts a source for each key that has none, and stops those of all other keys.
func (d *OnDemand[K]) Keep(keys ...K) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for key, stop := range d.running {
		if !slices.Contains(keys, key) {
			stop()
			delete(d.running, key)
		}
	}
	var errs []error
	for _, key := range keys {
		if d.running[key] != nil {
			continue
		}
		ctx, stop := context.WithCancel(d.ctx)
		if err := d.newSource(key).Start(ctx, d.queue); err != nil {
			stop()
			errs = append(errs, err)
		} else {
			d.running[key] = stop
		}
	}
	return errors.Join(errs...)
}

func (*OnDemand[K]) String() string { return "watches on demand" }
