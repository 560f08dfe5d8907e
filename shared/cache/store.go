package cache

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Change is the news of a watch.
type Change struct {
	// Key is empty if the watch has begun afresh or has ended, so that anything may have changed.
	Key client.ObjectKey
	// Before is nil for a new object, and After for one that has gone. A scope that keeps nothing has just one of them.
	Before, After *Object
	// Listed means that a list has shown the change. Nothing is known of its time, or of the states between.
	Listed bool
}

// States returns those of Before and After that are set.
func (c Change) States() []*Object {
	return slices.DeleteFunc([]*Object{c.Before, c.After}, func(obj *Object) bool { return obj == nil })
}

// store holds the objects of one scope.
type store struct {
	Scope
	// users and stop belong to the cache, and are under its lock. stop is nil while no watch runs.
	users int
	stop  context.CancelFunc

	// announcing is held from a change until its listeners have heard of it, so that each hears of all in order.
	announcing sync.Mutex
	listeners  []*func(Change)

	mu      sync.Mutex
	entries map[client.ObjectKey]entry
	// position is the version up to which the watch has reported. It is "" while the scope is being listed.
	position string
	// version is the API version that was last listed.
	version string
	// hasListed is set once the scope has been listed, and open while the watch is connected.
	hasListed, open bool
	// firstList ends once the first list is done, has failed or has taken too long.
	firstList context.Context
	// revision counts the changes.
	revision uint64
	failure  failure
}

func newStore(scope Scope) *store {
	return &store{Scope: scope, users: 1, entries: map[client.ObjectKey]entry{}}
}

// locked makes a change to the store's own fields.
func (s *store) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// awaitFirstList returns at once if no watch runs.
func (s *store) awaitFirstList(ctx context.Context) {
	var firstList context.Context
	s.locked(func() { firstList = s.firstList })
	if firstList == nil {
		return
	}
	select {
	case <-firstList.Done():
	case <-ctx.Done():
	}
}

// state returns the revision, and whether a watch vouches for it.
func (s *store) state() (revision uint64, current bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.revision, s.open && s.position != ""
}

// watchedKind returns the kind in the version that the store holds. That is the one asked for, unless a watch has chosen.
func (s *store) watchedKind(asked schema.GroupVersionKind) schema.GroupVersionKind {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open {
		asked.Version = s.version
	}
	return asked
}

func (s *store) lookUp(key client.ObjectKey) entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entries[key]
}

// keys returns those of a namespace, or of all, in the API server's order.
func (s *store) keys(namespace string) []client.ObjectKey {
	s.mu.Lock()
	defer s.mu.Unlock()
	isElsewhere := func(key client.ObjectKey) bool { return namespace != "" && key.Namespace != namespace }
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(s.entries), compareKeys), isElsewhere)
}

func compareKeys(a, b client.ObjectKey) int {
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// edit replaces an entry with what next makes of it.
func (s *store) edit(key client.ObjectKey, next func(entry) entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.entries[key]
	after := next(before)
	if after.version() != before.version() || after.invalid && !before.invalid {
		s.revision++
	}
	s.entries[key] = after
	if after == (entry{}) {
		delete(s.entries, key)
	}
}

// subscribe tells a listener of all that the store holds, and then of each change.
func (s *store) subscribe(listen func(Change)) (unsubscribe func()) {
	s.announcing.Lock()
	defer s.announcing.Unlock()
	s.listeners = append(s.listeners, &listen)
	for _, key := range s.keys("") {
		if obj := s.lookUp(key).watched; obj != nil {
			listen(Change{Key: key, After: obj, Listed: true})
		}
	}
	if _, current := s.state(); current {
		listen(Change{})
	}
	return func() {
		s.announcing.Lock()
		defer s.announcing.Unlock()
		s.listeners = slices.DeleteFunc(s.listeners, func(other *func(Change)) bool { return other == &listen })
	}
}

// announce makes changes on behalf of a watch, and tells the listeners. It does nothing for one that has been stopped.
func (s *store) announce(watching context.Context, change func() []Change) {
	s.announcing.Lock()
	defer s.announcing.Unlock()
	if watching.Err() != nil {
		return
	}
	for _, c := range change() {
		if s.Keep == summaries && c.Before != nil && c.After != nil && reflect.DeepEqual(c.Before.summary, c.After.summary) {
			continue
		}
		for _, listen := range s.listeners {
			(*listen)(c)
		}
	}
}

// observe takes in an event.
func (s *store) observe(event *Object, deleted bool) Change {
	change := Change{Key: event.key, After: event}
	s.edit(event.key, func(e entry) entry {
		s.position, change.Before = event.version, e.watched
		return e.withEvent(event, deleted || s.Keep == Nothing)
	})
	if deleted {
		change.Before, change.After = event, nil
	}
	return change
}

// beginList forgets all replies, since versions start over when etcd is restored from a backup.
func (s *store) beginList() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.position = ""
	s.revision++
	for key, e := range s.entries {
		s.entries[key] = entry{watched: e.watched, writing: e.writing, invalid: e.writing > 0}
	}
}

// replace takes in a list, and returns how it differs from what the watch had reported.
func (s *store) replace(objects []*Object, position string) (changes []Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	former := s.entries
	s.entries = make(map[client.ObjectKey]entry, len(objects))
	for _, obj := range objects {
		s.entries[obj.key] = entry{watched: obj}
		if before := former[obj.key].watched; !reflect.DeepEqual(before, obj) {
			changes = append(changes, Change{Key: obj.key, Before: before, After: obj, Listed: true})
		}
	}
	for key, old := range former {
		e := s.entries[key]
		if old.watched != nil && e.watched == nil {
			changes = append(changes, Change{Key: key, Before: old.watched, Listed: true})
		}
		if old.replied != nil { // It came while the list was under way.
			e = e.withReply(old.replied, !old.gone, position)
		}
		e.writing, e.invalid = old.writing, old.invalid
		if e != (entry{}) {
			s.entries[key] = e
		}
	}
	s.position, s.hasListed = position, position != ""
	s.revision++
	return changes
}
