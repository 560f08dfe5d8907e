package stored

import (
	"context"

	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/cached"
)

// Recent reads a HyperConverged from memory, unless the Cache shows that to be behind. While conversion fails,
// a watch of the version that is not stored stays open, and reports nothing.
type Recent struct {
	*cached.Client
	Cache *Cache
}

// Get implements client.Reader.
func (r Recent) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	newest := Kind.Empty()
	newestErr := r.Cache.Get(ctx, key, newest)
	err := r.Client.Get(ctx, key, into, opts...)
	if client.IgnoreNotFound(err) != nil || err != nil && newestErr != nil {
		return err
	}
	if order, orderErr := resourceversion.CompareResourceVersion(into.GetResourceVersion(), newest.GetResourceVersion()); orderErr == nil && order >= 0 {
		return err
	}
	return r.Refresh(ctx, key, into)
}
