package cached

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Change is the news of a watch.
type Change struct {
	// Key is empty if the watch has begun afresh, so that anything may have changed.
	Key client.ObjectKey
	// Known means that the client has made the change itself, or has read it already.
	Known bool
}

// store holds the objects of one scope. A watch and the replies to requests both feed it, and the newer version wins.
type store struct {
	Scope
	notify func(Change)
	// watching ends with the watch. filling ends earlier, once the first fill is done, has failed or has taken too long.
	watching, filling context.Context
	endFilling        context.CancelFunc

	mu      sync.Mutex
	entries map[client.ObjectKey]entry
	// position is the version up to which the watch has reported.
	position string
	// filled is set once the watch has listed the scope, and open while it is connected.
	filled, open bool
	// revision counts the changes.
	revision uint64
}

func (s *store) awaitFirstFill(ctx context.Context) {
	select {
	case <-s.filling.Done():
	case <-ctx.Done():
	}
}

// state returns the revision, and whether a watch vouches for it.
func (s *store) state() (revision uint64, current bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.revision, s.filled && s.open && s.watching.Err() == nil
}

func (s *store) lookUp(key client.ObjectKey) (e entry, found bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, found = s.entries[key]
	return e, found
}

func (s *store) versionOf(key client.ObjectKey) string {
	e, _ := s.lookUp(key)
	return e.version
}

// list returns the entries of a namespace, or of all, in the API server's order.
func (s *store) list(namespace string) (found []keyedEntry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, e := range s.entries {
		if namespace == "" || key.Namespace == namespace {
			found = append(found, keyedEntry{key, e})
		}
	}
	slices.SortFunc(found, func(a, b keyedEntry) int {
		return cmp.Or(cmp.Compare(a.key.Namespace, b.key.Namespace), cmp.Compare(a.key.Name, b.key.Name))
	})
	return found
}

// update makes a change under the lock, and counts it.
func (s *store) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.revision++
}

func (s *store) doubt(key client.ObjectKey) {
	s.update(func() {
		e := s.entries[key]
		e.unsure = true
		s.entries[key] = e
	})
}

// remember takes in the reply to a request. An object that lacks the scope's labels is not a member.
func (s *store) remember(key client.ObjectKey, reply entry, isMember bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch known, found := s.entries[key]; {
	case isOlder(reply.version, known.version), !isMember && !found:
		return
	case !isMember:
		delete(s.entries, key)
	case reply.version == known.version:
		if known.unsure = false; known.whole {
			reply = known
		}
		s.entries[key] = reply
		return
	case known.unsure, isOlder(s.position, reply.version):
		s.entries[key] = reply
	default:
		return // The watch has passed this version, so it has seen the object go.
	}
	s.revision++
}

// forget takes in that an object does not exist, unless the store has heard of it since it had that version.
func (s *store) forget(key client.ObjectKey, version string) {
	if known, found := s.lookUp(key); found && known.version == version {
		s.update(func() {
			if s.entries[key].version == version {
				delete(s.entries, key)
			}
		})
	}
}

// observe takes in an event of the watch.
func (s *store) observe(obj client.Object, deleted bool) {
	change, version := Change{Key: client.ObjectKeyFromObject(obj)}, obj.GetResourceVersion()
	s.update(func() {
		known := s.entries[change.Key]
		overtaken := isOlder(version, known.version) || version == known.version && !deleted
		s.position, change.Known = version, overtaken || known.unsure
		switch {
		case overtaken:
		case deleted:
			delete(s.entries, change.Key)
		default:
			s.entries[change.Key] = newEntry(obj, s.Whole)
		}
	})
	s.notify(change)
}

// refill takes in a list. It keeps nothing, since versions start over when etcd is restored from a backup.
func (s *store) refill(objects []client.Object, position string) {
	entries := make(map[client.ObjectKey]entry, len(objects))
	for _, obj := range objects {
		entries[client.ObjectKeyFromObject(obj)] = newEntry(obj, s.Whole)
	}
	s.update(func() { s.entries, s.position, s.filled = entries, position, true })
}
