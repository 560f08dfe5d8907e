package ownership

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

const (
	// proofAnnotation is a digest of the object's kind, namespace and name. No renaming of a copy makes it fit.
	proofAnnotation = "keelson.dev/proof"
	// homeAnnotation is the object's namespace and name as text. It is all that release 0.1.0 wrote, and reads.
	homeAnnotation = "keelson.dev/written-as"

	// UninstallAnnotation, set to "true" on a component, says that its deletion is part of an uninstall.
	UninstallAnnotation = "keelson.dev/uninstall"
)

// Digest returns a hash of the parts, which fits in a label.
func Digest(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

// Stamp records on an object which one it is, since users copy objects, marks and all, to make their own.
func Stamp(kind string, obj metav1.Object) {
	MarkOriginal(obj)
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{proofAnnotation: Digest(kind, obj.GetNamespace(), obj.GetName())}))
}

// Proves reports whether the owner made or adopted this very object. Nothing less justifies deleting, or waiting
// for, an object whose name is not wanted. Anyone can compute a stamp, so a namespaced object must also be
// in one of the given namespaces, which are those that the spec names or has named.
func (o Owner) Proves(kind string, obj metav1.Object, namespaces []string) bool {
	if !o.Recognizes(obj) || obj.GetNamespace() != "" && !slices.Contains(namespaces, obj.GetNamespace()) {
		return false
	}
	if proof, stamped := obj.GetAnnotations()[proofAnnotation]; stamped {
		return proof == Digest(kind, obj.GetNamespace(), obj.GetName())
	}
	// Release 0.1.0 had no stamp, but a copy does not keep its field manager. It wrote only to the names that it wanted,
	// except that it deprecated anyone's Templates. So a Template must be one that it created, which it did by applying.
	return !IsCopy(obj) && slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == o.FieldManager && (kind != "Template" || entry.Operation == metav1.ManagedFieldsOperationApply)
	})
}

// MarkOriginal records the object's own name on it. [Stamp] does that and more.
func MarkOriginal(obj metav1.Object) {
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{homeAnnotation: fullName(obj)}))
}

// IsCopy reports whether obj says that it was written under another name. A copy that was renamed throughout does not.
func IsCopy(obj metav1.Object) bool {
	home, marked := obj.GetAnnotations()[homeAnnotation]
	return marked && home != fullName(obj)
}

// IsUninstall reports whether the deletion of a component is meant to last. If another operator made the
// component, it makes it again unless it has said otherwise, and the component's data is then needed again.
// Either of that operator's marks will do, since the loss of a label must not cost data.
func IsUninstall(component metav1.Object) bool {
	hasParent := component.GetLabels()[OwnerLabel] != "" || component.GetAnnotations()[parentKindAnnotation] != ""
	return !hasParent || component.GetAnnotations()[UninstallAnnotation] == "true"
}
