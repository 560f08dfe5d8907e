package cache

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Summaries is a scope that keeps one small value for each object. It is for a kind that has many objects,
// of which little matters. Its handlers hear of an update only if that changes the summary.
type Summaries[T any] struct {
	// Scope must be watched for there to be any.
	Scope Scope
	cache *Cache
}

// Summarize keeps what summarize makes of each whole object in the scope.
func Summarize[T any](c *Cache, scope Scope, summarize func(*Object) T) Summaries[T] {
	scope.Keep, scope.summarize = summaries, new(func(obj *Object) any { return summarize(obj) })
	return Summaries[T]{Scope: scope, cache: c}
}

// All returns the summaries that were last known. It waits for a watch that has only just begun.
func (s Summaries[T]) All(ctx context.Context) (map[client.ObjectKey]T, error) {
	store := s.cache.find(s.Scope)
	if store == nil {
		return nil, notListed(s.Scope.Kind)
	}
	store.awaitFirstList(ctx)
	store.mu.Lock()
	defer store.mu.Unlock()
	if !store.hasListed {
		return nil, notListed(s.Scope.Kind)
	}
	all := make(map[client.ObjectKey]T, len(store.entries))
	for key, e := range store.entries {
		all[key] = e.watched.summary.(T)
	}
	return all, nil
}
