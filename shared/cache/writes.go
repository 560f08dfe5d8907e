package cache

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Patch implements client.Writer. Of the other writes, only a deletion and the patch of a status are known at once too.
func (c *Cache) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	dryRun := (&client.PatchOptions{}).ApplyOptions(opts).DryRun
	return c.patch(obj, dryRun, func() error { return c.Client.Patch(ctx, obj, patch, opts...) })
}

// Status implements client.StatusClient.
func (c *Cache) Status() client.SubResourceWriter { return statusWriter{c.Client.Status(), c} }

type statusWriter struct {
	client.SubResourceWriter
	cache *Cache
}

func (w statusWriter) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	dryRun := (&client.SubResourcePatchOptions{}).ApplyOptions(opts).DryRun
	return w.cache.patch(obj, dryRun, func() error { return w.SubResourceWriter.Patch(ctx, obj, patch, opts...) })
}

// patch sends a request that fills obj with its reply.
func (c *Cache) patch(obj client.Object, dryRun []string, send func() error) error {
	gvk, err := c.GroupVersionKindFor(obj)
	if err != nil {
		return err
	}
	stores, err := c.write(gvk, client.ObjectKeyFromObject(obj), dryRun, send)
	if err != nil {
		return err
	}
	if isReleased(obj) {
		forget(stores, obj)
	} else {
		remember(stores, gvk, obj, true)
	}
	return nil
}

// isReleased reports whether a patch has taken the last finalizer off, so that its reply shows an object that is gone.
func isReleased(obj client.Object) bool {
	grace := obj.GetDeletionGracePeriodSeconds()
	return kube.Deleting(obj) && len(obj.GetFinalizers()) == 0 && grace != nil && *grace == 0
}

// Delete implements client.Writer.
func (c *Cache) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	_, err := c.DeleteAndGet(ctx, obj, opts...)
	return err
}

// DeleteAndGet deletes an object that has been read, and returns what is left of it, which is nil if it is gone.
// The API server's reply tells that, but the usual client drops it.
func (c *Cache) DeleteAndGet(ctx context.Context, obj client.Object, opts ...client.DeleteOption) (*metav1.PartialObjectMetadata, error) {
	gvk, err := c.GroupVersionKindFor(obj)
	if err != nil {
		return nil, err
	}
	mapping, err := c.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return nil, err
	}
	kind := kube.Kind{GroupVersionKind: gvk, Plural: mapping.Resource.Resource}
	options, key := (&client.DeleteOptions{}).ApplyOptions(opts).AsDeleteOptions(), client.ObjectKeyFromObject(obj)
	var reply []byte
	stores, err := c.write(gvk, key, options.DryRun, func() error {
		result := at(c.rest.Delete(), kind, key.Namespace).Name(key.Name).Body(options).Do(ctx)
		reply, _ = result.Raw()
		return result.Error()
	})
	if kube.IsMissing(err) {
		forget(stores, obj)
	}
	if err != nil {
		return nil, err
	}
	remaining := &metav1.PartialObjectMetadata{}
	if err := json.Unmarshal(reply, remaining); err != nil {
		return nil, err
	}
	if !kube.Deleting(remaining) { // The reply is a Status, or the last state of an object that nothing held.
		forget(stores, obj)
		return nil, nil
	}
	for _, s := range stores {
		state := newObject(remaining, reply, gvk == s.watchedKind(gvk))
		s.edit(key, func(e entry) entry { return e.withReply(state, s.selects(remaining), s.position) })
	}
	return remaining, nil
}

// write invalidates the name first, since a request that fails may have been applied, or have shown the memory to be stale.
// It returns the stores that wait for the outcome.
func (c *Cache) write(gvk schema.GroupVersionKind, key client.ObjectKey, dryRun []string, send func() error) ([]*store, error) {
	if len(dryRun) > 0 {
		return nil, send()
	}
	stores := c.storesFor(gvk, key)
	count := func(writes int32) {
		for _, s := range stores {
			s.edit(key, func(e entry) entry {
				e.writing, e.invalid = e.writing+writes, true
				return e
			})
		}
	}
	count(+1)
	defer count(-1)
	return stores, send()
}

// remember gives the stores what the API server has just answered. With keepWhole, one keeps all of it even if its scope does not.
func remember(stores []*store, gvk schema.GroupVersionKind, obj client.Object, keepWhole bool) {
	keeper := slices.IndexFunc(stores, func(s *store) bool { return s.selects(obj) })
	for i, s := range stores {
		// A reply in the other version must not pass for one in the watched version. Its metadata is the same in both.
		isWatchedVersion := gvk == s.watchedKind(gvk)
		whole := i == keeper && (keepWhole || s.Keep == Whole) && isWatchedVersion && !isMetadata(obj)
		if reply, err := encode(obj, whole); err == nil {
			s.edit(reply.key, func(e entry) entry { return e.withReply(reply, s.selects(obj), s.position) })
		}
	}
}

func forget(stores []*store, obj client.Object) {
	former := newObject(obj, nil, false)
	for _, s := range stores {
		s.edit(former.key, func(e entry) entry { return e.withoutObject(former) })
	}
}
