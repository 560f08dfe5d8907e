// Package ownership marks objects as an operator's own, and recognizes them again.
//
// Marks are labels and annotations that name the parent. They are never ownerReferences: foreground
// deletion would let the garbage collector remove children while the parent's finalizer still guards them.
package ownership

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	// OwnerLabel names the operator that owns an object. Unlike managed-by it is never handed over,
	// so caches can select on it.
	OwnerLabel = "keelson.dev/owner"

	// AdoptAnnotation, set to "true" by a user, lets an operator take over an object that is in its way.
	AdoptAnnotation = "keelson.dev/adopt"

	// DropSettingsAnnotation, set to "true" beside it, agrees that the operator drops the settings that it would not write itself.
	DropSettingsAnnotation = "keelson.dev/drop-settings"

	parentAnnotation     = "operator-sdk/primary-resource"
	parentKindAnnotation = "operator-sdk/primary-resource-type"
)

// The recommended Kubernetes labels.
const (
	NameLabel      = "app.kubernetes.io/name"
	ComponentLabel = "app.kubernetes.io/component"
	ManagedByLabel = "app.kubernetes.io/managed-by"
	PartOfLabel    = "app.kubernetes.io/part-of"
	VersionLabel   = "app.kubernetes.io/version"
)

// AppLabels returns the keys that change hands together when another writer takes an object over.
func AppLabels() []string {
	return []string{NameLabel, ComponentLabel, ManagedByLabel, PartOfLabel, VersionLabel}
}

// Inherited returns the only labels that pass from a parent to its children.
func Inherited(parent metav1.Object) map[string]string {
	inherited := map[string]string{}
	for _, key := range []string{PartOfLabel, VersionLabel} {
		if value := parent.GetLabels()[key]; value != "" {
			inherited[key] = value
		}
	}
	return inherited
}

// Selector matches everything that the named operator owns.
func Selector(operator string) labels.Selector {
	return labels.SelectorFromSet(labels.Set{OwnerLabel: operator})
}

// Owner is an operator in its role as the writer of child objects.
type Owner struct {
	// Operator is the value of OwnerLabel.
	Operator string
	// FieldManager is the name under which the owner writes.
	FieldManager string
	// Parent is the kind of the resource that the children are made for.
	Parent schema.GroupKind
	// UpstreamLabels and UpstreamManagers each mark an object as made by the operator that this one replaces.
	UpstreamLabels   map[string]string
	UpstreamManagers []string
}

// Mark records on child that it belongs to parent.
func (o Owner) Mark(child, parent metav1.Object) {
	child.SetLabels(labels.Merge(child.GetLabels(), labels.Set{OwnerLabel: o.Operator}))

	annotations := map[string]string{}
	maps.Copy(annotations, child.GetAnnotations())
	annotations[parentAnnotation] = fullName(parent)
	annotations[parentKindAnnotation] = o.Parent.String()
	child.SetAnnotations(annotations)
}

// Recognizes reports whether the owner may adopt obj, which must have a name that the owner wants. Any one mark
// is enough and none is a UID, so an object stays ours through a restore from backup or the loss of its labels.
// Users copy marks and tenants can forge them, so an object of any other name needs [Owner.Proves].
func (o Owner) Recognizes(obj metav1.Object) bool {
	if obj.GetLabels()[OwnerLabel] == o.Operator ||
		obj.GetAnnotations()[parentKindAnnotation] == o.Parent.String() ||
		obj.GetAnnotations()[AdoptAnnotation] == "true" {
		return true
	}
	for key, value := range o.UpstreamLabels {
		if obj.GetLabels()[key] == value {
			return true
		}
	}
	return slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == o.FieldManager || slices.Contains(o.UpstreamManagers, entry.Manager)
	})
}

// SafeReferences returns obj's ownerReferences without those that point at a parent.
func (o Owner) SafeReferences(obj metav1.Object) []metav1.OwnerReference {
	return slices.DeleteFunc(slices.Clone(obj.GetOwnerReferences()), func(ref metav1.OwnerReference) bool {
		return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind() == o.Parent
	})
}

func fullName(obj metav1.Object) string {
	return obj.GetNamespace() + "/" + obj.GetName()
}
