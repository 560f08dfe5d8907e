package stored

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/convert"
)

// InUsersVersion returns a HyperConverged in the version to write it in, for a writer with the given field manager.
//
// That is the version of its users. Server-side apply cannot drop a feature gate from an object that has owners in
// both versions, so we must not be the one owner in the other. It is v1beta1 if they use both: a write in v1
// would then need a conversion too, and if that failed, the API server would forget every owner in silence.
func InUsersVersion(raw *unstructured.Unstructured, fieldManager string) *unstructured.Unstructured {
	isUserOfV1beta1 := func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager != fieldManager && isInV1beta1(entry) }
	if slices.ContainsFunc(raw.GetManagedFields(), isUserOfV1beta1) {
		return convert.ToV1beta1(raw)
	}
	return raw
}

// FindInUsersVersion is [Find] in that version, or else in the one that answers.
func FindInUsersVersion(ctx context.Context, live client.Reader, key client.ObjectKey, fieldManager string) (*unstructured.Unstructured, error) {
	raw, err := Find(ctx, live, key)
	if raw == nil || InUsersVersion(raw, fieldManager) == raw {
		return raw, err
	}
	return FindFirstIn(ctx, live, Kind, key)
}

func isInV1beta1(entry metav1.ManagedFieldsEntry) bool {
	return entry.APIVersion == Kind.GroupVersion().String()
}

// DropOwnersInV1beta1 makes a HyperConverged writable in v1 with no conversion. No field changes.
func DropOwnersInV1beta1(obj metav1.Object) {
	DropManagers(obj, isInV1beta1)
	if slices.ContainsFunc(obj.GetManagedFields(), isInV1beta1) {
		obj.SetManagedFields([]metav1.ManagedFieldsEntry{{}}) // This is how the API server is told to drop them all.
	}
}

// DropManagers forgets what some field managers own, unless none would be left. No field changes.
func DropManagers(obj metav1.Object, isOld func(metav1.ManagedFieldsEntry) bool) {
	entries := obj.GetManagedFields()
	kept := slices.DeleteFunc(slices.Clone(entries), isOld)
	if len(kept) < len(entries) && len(kept) > 0 { // The API server ignores an empty list.
		obj.SetManagedFields(kept)
	}
}
