// Package finalizer adds and removes one finalizer without ever dropping someone else's.
//
// Deprecated: use Hold and Release of keelson.dev/shared/pass, which are under the write budget.
package finalizer

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/pass"
)

// Ensure stores the finalizer on obj, in place of any older names for it. It does nothing to an object
// that is being deleted, since the API server accepts no new finalizer there.
func Ensure(ctx context.Context, c client.Writer, obj client.Object, name string, olderNames ...string) error {
	if err := store(ctx, c, obj, func() { pass.SetFinalizer(obj, name, olderNames...) }); err != nil {
		return fmt.Errorf("add finalizer %s: %w", name, err)
	}
	return nil
}

// Remove takes the named finalizers off obj. An object that is already gone is no error.
func Remove(ctx context.Context, c client.Writer, obj client.Object, names ...string) error {
	if err := store(ctx, c, obj, func() { pass.DropFinalizers(obj, names...) }); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("remove finalizer: %w", err)
	}
	return nil
}

// store writes with an optimistic lock, because a merge patch replaces the whole list.
// It leaves obj as it was if the write fails.
func store(ctx context.Context, c client.Writer, obj client.Object, edit func()) error {
	before, _ := obj.DeepCopyObject().(client.Object)
	if edit(); slices.Equal(before.GetFinalizers(), obj.GetFinalizers()) {
		return nil
	}
	err := c.Patch(ctx, obj, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	if err != nil {
		obj.SetFinalizers(before.GetFinalizers())
	}
	return err
}
