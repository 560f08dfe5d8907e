package cached

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Patch implements client.Writer. Of the other writes, only Delete and the patch of a status are known at once too.
func (c *Client) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	dryRun := (&client.PatchOptions{}).ApplyOptions(opts).DryRun
	return c.write(obj, dryRun, func() error { return c.Client.Patch(ctx, obj, patch, opts...) })
}

// Delete implements client.Writer. Its reply does not say whether the object is gone, so that is left to the watch.
func (c *Client) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	c.doubt(obj, (&client.DeleteOptions{}).ApplyOptions(opts).DryRun)
	return c.Client.Delete(ctx, obj, opts...)
}

// Status implements client.StatusClient.
func (c *Client) Status() client.SubResourceWriter { return statusWriter{c.Client.Status(), c} }

type statusWriter struct {
	client.SubResourceWriter
	client *Client
}

func (w statusWriter) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	dryRun := (&client.SubResourcePatchOptions{}).ApplyOptions(opts).DryRun
	return w.client.write(obj, dryRun, func() error { return w.SubResourceWriter.Patch(ctx, obj, patch, opts...) })
}

// write sends a request that fills obj with its reply.
func (c *Client) write(obj client.Object, dryRun []string, send func() error) error {
	stores := c.doubt(obj, dryRun)
	err := send()
	if err == nil {
		remember(stores, obj)
	}
	return err
}

// doubt comes before a write, since one that fails may have been applied, or have shown the memory to be stale.
// It returns the stores that are concerned.
func (c *Client) doubt(obj client.Object, dryRun []string) []*store {
	gvk, err := c.GroupVersionKindFor(obj)
	if err != nil || len(dryRun) > 0 { // The request itself reports an unknown type.
		return nil
	}
	key := client.ObjectKeyFromObject(obj)
	stores := c.storesFor(gvk, key)
	for _, s := range stores {
		s.doubt(key)
	}
	return stores
}

// remember gives the stores what the API server has just answered. Only one of them keeps the whole object.
func remember(stores []*store, obj client.Object) {
	keeper := max(0, slices.IndexFunc(stores, func(s *store) bool { return s.selects(obj) }))
	for i, s := range stores {
		s.remember(client.ObjectKeyFromObject(obj), newEntry(obj, i == keeper && !isMetadata(obj)), s.selects(obj))
	}
}
