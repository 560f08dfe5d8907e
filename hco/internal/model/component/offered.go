package component

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

// IsOffered reports whether a resource is a user's own, which they have annotated to hand it over, and which HCO has yet to write.
// A restore from backup loses the field managers, but keeps both our label and the inventory.
func (c Component) IsOffered(obj metav1.Object, hc *hcov1.HyperConverged) bool {
	isWritten := slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == Owner.FieldManager || slices.Contains(Owner.UpstreamManagers, entry.Manager)
	})
	isRestored := c.IsListed(obj, hc) && obj.GetLabels()[ownership.OwnerLabel] == Owner.Operator
	return obj.GetAnnotations()[ownership.AdoptAnnotation] == "true" && !isWritten && !isRestored
}

// IsListed reports whether the HyperConverged's inventory has a resource of that name.
func (c Component) IsListed(obj metav1.Object, hc *hcov1.HyperConverged) bool {
	ref, _ := c.LastSeen(hc)
	return ref.Namespace == obj.GetNamespace() && ref.Name == obj.GetName()
}
