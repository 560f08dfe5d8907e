package cached

import (
	"context"
	"strings"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// View is a reader that can tell later whether what it has read still holds. So work whose inputs
// are unchanged need not be done again.
type View struct {
	client *Client

	mu sync.Mutex
	// revisions holds that of each store, from before it first answered.
	revisions map[*store]uint64
	// unwatched is set once a read has had no watch behind it.
	unwatched bool
}

// NewView returns a view that has read nothing yet.
func (c *Client) NewView() *View { return &View{client: c, revisions: map[*store]uint64{}} }

// Get implements client.Reader.
func (v *View) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	gvk, err := v.client.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	isAbsent := false
	for _, s := range v.client.storesFor(gvk, key) {
		if !v.consult(ctx, s) {
			continue
		}
		if e, found := s.lookUp(key); found {
			return v.client.fill(ctx, gvk, key, e, into)
		}
		isAbsent = isAbsent || s.Labels == "" // Otherwise the object may only lack the labels.
	}
	if isAbsent {
		return notFound(gvk, key)
	}
	v.noteUnwatched()
	return v.client.fetch(ctx, gvk, key, into, opts...)
}

// List implements client.Reader.
func (v *View) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	gvk, err := v.client.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	options := (&client.ListOptions{}).ApplyOptions(opts)
	for _, s := range v.client.storesOf(gvk, func(s Scope) bool { return s.covers(options) }) {
		if v.consult(ctx, s) {
			return v.client.fillList(ctx, gvk, s.list(options.Namespace), options.LabelSelector, into)
		}
	}
	v.noteUnwatched()
	return v.client.Client.List(ctx, into, opts...)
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
	s.awaitFirstFill(ctx)
	revision, current := s.state()
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, known := v.revisions[s]; current && !known {
		v.revisions[s] = revision
	}
	return current
}

func (v *View) noteUnwatched() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.unwatched = true
}
