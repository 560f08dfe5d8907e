// Package finalizer adds and removes an operator's finalizers, and never drops someone else's.
package finalizer

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// Add stores a finalizer on the pass's resource, and reports whether the pass may go on.
// It must come before any child is created, so that a crash cannot orphan one.
func Add(ctx context.Context, p *pass.Pass, primary *pass.Primary, name string, olderNames ...string) bool {
	return p.EditMetadata(ctx, primary, func(obj metav1.Object) { Set(obj, name, olderNames...) })
}

// Remove takes finalizers off a resource that is being deleted, and reports whether that worked.
// If it did, the pass has no status to store.
func Remove(ctx context.Context, p *pass.Pass, primary *pass.Primary, names ...string) bool {
	if p.EditMetadata(ctx, primary, func(obj metav1.Object) { Drop(obj, names...) }) {
		primary.Stored = nil
	}
	return primary.Stored == nil
}

// Set gives obj a finalizer, in place of any older names for it. It does nothing to an object
// that is being deleted, since the API server accepts no new finalizer there.
func Set(obj metav1.Object, name string, olderNames ...string) {
	if kube.Deleting(obj) {
		return
	}
	Drop(obj, olderNames...)
	if !slices.Contains(obj.GetFinalizers(), name) {
		obj.SetFinalizers(append(obj.GetFinalizers(), name))
	}
}

// Drop takes the named finalizers off obj.
func Drop(obj metav1.Object, names ...string) {
	isNamed := func(finalizer string) bool { return slices.Contains(names, finalizer) }
	if slices.ContainsFunc(obj.GetFinalizers(), isNamed) {
		obj.SetFinalizers(slices.DeleteFunc(slices.Clone(obj.GetFinalizers()), isNamed))
	}
}

// DeletePreconditions are for deleting an object whose operator may be about to add its finalizer.
// The API server looks for finalizers only as a deletion begins, and ignores one that arrives after that:
// see https://github.com/kubernetes/kubernetes/issues/77988.
func DeletePreconditions(obj metav1.Object) client.Preconditions {
	if len(obj.GetFinalizers()) > 0 {
		return client.Preconditions{UID: new(obj.GetUID())}
	}
	return kube.Unchanged(obj)
}
