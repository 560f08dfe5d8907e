package plan

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// InstalledLabel marks what an install has applied. Its value is [KeelsonPart], or the name of a peer.
	InstalledLabel = "keelson.dev/installed"
	// KeelsonPart stands for Keelson's own operators, with the CDI stub.
	KeelsonPart = "keelson"
)

// IsAppliedBy reports whether a field manager has applied an object on the server. A copy has the labels of its original, but not that.
func IsAppliedBy(obj metav1.Object, manager string) bool {
	return slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == manager && entry.Operation == metav1.ManagedFieldsOperationApply
	})
}
