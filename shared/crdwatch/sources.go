package crdwatch

import (
	"context"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/watch"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// subscriber is told of each change of state, with the new appearance if one has begun.
// It runs under the kind's lock, and must not block.
type subscriber func(begun *appearance) error

// Changes enqueues the given requests whenever the kind's state changes. The controller does not start
// until the state is known, so a restart never mistakes a kind for absent.
func (k *Kind) Changes(concerned func(context.Context) []reconcile.Request) source.Source {
	return k.source(func(ctx context.Context, q queue, _ *appearance) error {
		go func() {
			for _, request := range concerned(ctx) {
				q.Add(request)
			}
		}()
		return nil
	})
}

// Objects delivers the events of the kind's cache, from every appearance. Objects that vanish together
// with their CRD may get no delete event; Changes covers that.
func (k *Kind) Objects(h handler.EventHandler, predicates ...predicate.Predicate) source.Source {
	return k.source(func(_ context.Context, q queue, begun *appearance) error {
		if begun == nil {
			return nil
		}
		return (&source.Informer{Informer: begun.informer, Handler: h, Predicates: predicates}).Start(begun.ctx, q)
	})
}

// Doorbell is the former name of [Kind.Notify].
func (k *Kind) Doorbell(concerned watch.MapFunc) source.Source { return k.Notify(concerned) }

// Notify announces changes to the kind's objects, from every appearance, without caching any.
func (k *Kind) Notify(concerned watch.MapFunc) source.Source {
	return k.WhileServed(source.Func(func(ctx context.Context, q queue) error {
		objects, err := watch.New(k.mgr, k.kind.Resource(), "")
		if err != nil {
			return err
		}
		return objects.Source(concerned).Start(ctx, q)
	}))
}

// WhileServed runs another source during each appearance of the kind. It has started before State tells of that one.
func (k *Kind) WhileServed(s source.Source) source.Source {
	return k.source(func(_ context.Context, q queue, begun *appearance) error {
		if begun == nil {
			return nil
		}
		return s.Start(begun.ctx, q)
	})
}

func (k *Kind) source(notify func(context.Context, queue, *appearance) error) source.SyncingSource {
	return &kindSource{kind: k, notify: notify}
}

type kindSource struct {
	kind   *Kind
	notify func(context.Context, queue, *appearance) error
}

func (s *kindSource) Start(ctx context.Context, q queue) error {
	k := s.kind
	k.mu.Lock()
	defer k.mu.Unlock()

	k.subscribers = append(k.subscribers, func(begun *appearance) error { return s.notify(ctx, q, begun) })
	if k.current == nil {
		return nil
	}
	return s.notify(ctx, q, k.current)
}

func (s *kindSource) WaitForSync(ctx context.Context) error {
	select {
	case <-s.kind.known:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *kindSource) String() string { return "optional kind " + s.kind.opts.CRD }
