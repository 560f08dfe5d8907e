// Package finalizer adds and removes one finalizer without ever dropping someone else's.
package finalizer

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Ensure stores the finalizer on obj, in place of any older names for it. It does nothing to an object
// that is being deleted, since the API server accepts no new finalizer there.
func Ensure(ctx context.Context, c client.Writer, obj client.Object, name string, olderNames ...string) error {
	if !obj.GetDeletionTimestamp().IsZero() {
		return nil
	}
	wanted := without(obj.GetFinalizers(), olderNames)
	if !slices.Contains(wanted, name) {
		wanted = append(wanted, name)
	}
	if err := store(ctx, c, obj, wanted); err != nil {
		return fmt.Errorf("add finalizer %s: %w", name, err)
	}
	return nil
}

// Remove takes the named finalizers off obj. An object that is already gone is no error.
func Remove(ctx context.Context, c client.Writer, obj client.Object, names ...string) error {
	if err := store(ctx, c, obj, without(obj.GetFinalizers(), names)); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("remove finalizer: %w", err)
	}
	return nil
}

// store writes with an optimistic lock, because a merge patch replaces the whole list.
// It leaves obj as it was if the write fails.
func store(ctx context.Context, c client.Writer, obj client.Object, finalizers []string) error {
	previous := obj.GetFinalizers()
	if slices.Equal(previous, finalizers) {
		return nil
	}
	before, _ := obj.DeepCopyObject().(client.Object)
	obj.SetFinalizers(finalizers)
	err := c.Patch(ctx, obj, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	if err != nil {
		obj.SetFinalizers(previous)
	}
	return err
}

func without(finalizers, names []string) []string {
	return slices.DeleteFunc(slices.Clone(finalizers), func(f string) bool { return slices.Contains(names, f) })
}
