// Package doorbell watches a kind without caching it.
//
// Deprecated: use keelson.dev/shared/watch.
package doorbell

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"keelson.dev/shared/watch"
)

// The former names of the types.
type (
	MapFunc = watch.MapFunc
	Bell    = watch.Uncached
)

// New forwards to [watch.New].
func New(mgr manager.Manager, resource schema.GroupVersionResource, fieldSelector string) (Bell, error) {
	return watch.New(mgr, resource, fieldSelector)
}
