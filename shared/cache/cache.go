// Package cache is the operators' only watcher. It keeps scopes of the cluster in memory, tells controllers of their
// changes, and answers reads for as long as a watch keeps that memory true.
//
// It differs from an informer's cache so that a pass can use it as it would the API server:
//
//   - It knows its own writes at once, so no pass mistakes an old object for the answer to the last one.
//   - It asks the API server whenever it cannot vouch for an answer: outside its scopes, while a watch is down,
//     and after a write that failed.
//   - A scope can come and go with its CRD, any number of times.
//   - It never resumes a watch, so it cannot be left waiting for a version that a restored etcd has not reached.
//   - It keeps JSON, which is a fraction of the size of an object, and which no stored value can fail to fill.
//
// It may still lag behind other writers. That is safe for a write that is locked to the version which was read,
// since that then conflicts. Any other ground for a deletion must be read through [Cache.Live].
package cache

import (
	"context"
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"keelson.dev/shared/timing"
)

// Cache is a client, and is safe for concurrent use. It holds nothing until a scope is watched: see [Cache.Source].
type Cache struct {
	// Client sends every request to the API server.
	client.Client
	rest    rest.Interface
	timings timing.Timings
	// lifetime ends all watches. One that several controllers share must outlive the first that asks for it.
	lifetime context.Context

	kinds *kinds
	// FailuresChanged is raised whenever [Cache.Failures] gains or loses one.
	FailuresChanged Signal

	mu     sync.Mutex
	stores []*store
}

// New wraps the manager's client, which must read from the API server. The cache works until ctx ends.
func New(ctx context.Context, mgr manager.Manager, timings timing.Timings) (*Cache, error) {
	api, apiErr := rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(mgr.GetConfig()), mgr.GetHTTPClient())
	discoverer, discoveryErr := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	c := &Cache{Client: mgr.GetClient(), rest: api, timings: timings, lifetime: ctx}
	c.kinds = newKinds(c, discoverer)
	return c, errors.Join(apiErr, discoveryErr)
}

// Watch keeps a scope in memory until ctx ends, and returns at once. Callers with equal scopes share one watch.
//
// listen hears of each change in turn, beginning with what the scope holds already. A read in it sees the change.
// It holds up the watch, so it must not block: see [Cache.LastKnown].
func (c *Cache) Watch(ctx context.Context, scope Scope, listen func(Change)) {
	if scope.Optional {
		c.kinds.follow(scope.Kind)
	}
	s := c.acquire(scope)
	unsubscribe := s.subscribe(listen)
	context.AfterFunc(ctx, func() {
		unsubscribe()
		c.release(s)
	})
}

// Preload keeps scopes in memory for as long as the cache lives, in a replica that is not the leader too.
func (c *Cache) Preload(scopes ...Scope) {
	for _, scope := range scopes {
		c.Watch(c.lifetime, scope, func(Change) {})
	}
}

// acquire returns the scope's store, and starts its watch if nobody has.
func (c *Cache) acquire(scope Scope) *store {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.stores, func(s *store) bool { return s.Scope == scope }); i >= 0 {
		c.stores[i].users++
		return c.stores[i]
	}
	s := newStore(scope)
	c.stores = append(c.stores, s)
	if !scope.Optional || c.IsServed(scope.Kind) {
		c.startWatch(s)
	}
	return s
}

func (c *Cache) release(s *store) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s.users--
	if s.users == 0 {
		c.stores = slices.DeleteFunc(c.stores, func(other *store) bool { return other == s })
		c.stopWatch(s)
	}
}

// Keys returns those that were last known in a scope. There are none until its first list, which announces each.
func (c *Cache) Keys(scope Scope) []client.ObjectKey {
	if s := c.find(scope); s != nil {
		return s.keys("")
	}
	return nil
}

// find returns nil unless the scope is being watched.
func (c *Cache) find(scope Scope) *store {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.stores, func(s *store) bool { return s.Scope == scope }); i >= 0 {
		return c.stores[i]
	}
	return nil
}

// storesOf returns those that hold objects of a kind and pass the test. The ones with whole objects come first.
func (c *Cache) storesOf(gvk schema.GroupVersionKind, test func(Scope) bool) (found []*store) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.stores {
		switch {
		case !s.holds(gvk) || !test(s.Scope):
		case s.Keep == Whole:
			found = slices.Insert(found, 0, s)
		default:
			found = append(found, s)
		}
	}
	return found
}

func (c *Cache) storesFor(gvk schema.GroupVersionKind, key client.ObjectKey) []*store {
	return c.storesOf(gvk, func(s Scope) bool { return s.reaches(key) })
}
