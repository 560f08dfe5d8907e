package cache

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// View is a reader that can tell later whether what it has read still holds. So work whose inputs
// are unchanged need not be done again.
type View struct {
	cache *Cache

	mu sync.Mutex
	// revisions holds that of each store, from before it first answered.
	revisions map[*store]uint64
	// unwatched is set once a read has had no watch behind it.
	unwatched bool
}

// NewView returns a view that has read nothing yet.
func (c *Cache) NewView() *View { return &View{cache: c, revisions: map[*store]uint64{}} }

// Get implements client.Reader.
func (v *View) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	gvk, err := v.cache.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	for _, s := range v.cache.storesFor(gvk, key) {
		if !v.consult(ctx, s) {
			continue
		}
		// An object that is not in a scope with labels may only lack those.
		if e := s.lookUp(key); e.object() != nil || e.invalid || s.Labels == "" {
			return v.getFrom(ctx, s, gvk, key, into)
		}
	}
	v.leaveMemory()
	return v.cache.fetch(ctx, key, into, true, opts...)
}

// List implements client.Reader.
func (v *View) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	gvk, options, stores, err := v.cache.storesToList(into, opts)
	if err != nil {
		return err
	}
	for _, s := range stores {
		if v.consult(ctx, s) {
			return v.cache.fillList(gvk, s, options, into, func(key client.ObjectKey, item client.Object) error {
				return v.getFrom(ctx, s, gvk, key, item)
			})
		}
	}
	v.leaveMemory()
	return v.cache.fetchList(ctx, into, opts...)
}

// getFrom asks the API server if the store's entry will not do.
func (v *View) getFrom(ctx context.Context, s *store, gvk schema.GroupVersionKind, key client.ObjectKey, into client.Object) error {
	e := s.lookUp(key)
	if obj := e.object(); e.invalid || obj != nil && !obj.answers(into) {
		return v.cache.fetch(ctx, key, into, true)
	}
	return answer(gvk, key, e.object(), into)
}

// HasChanged reports whether a watch has had news since it first answered this view. The news may be of another object.
func (v *View) HasChanged() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	for s, then := range v.revisions {
		if now, current := s.state(); now != then || !current {
			return true
		}
	}
	return false
}

// Holds reports whether every read is known to give the same answer now.
func (v *View) Holds() bool {
	v.mu.Lock()
	unwatched := v.unwatched
	v.mu.Unlock()
	return !unwatched && !v.HasChanged()
}

// consult reports whether a store may answer.
func (v *View) consult(ctx context.Context, s *store) bool {
	s.awaitFirstList(ctx)
	revision, current := s.state()
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, known := v.revisions[s]; current && !known {
		v.revisions[s] = revision
	}
	return current
}

// leaveMemory comes before a read that no watch covers.
func (v *View) leaveMemory() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.unwatched = true
}
