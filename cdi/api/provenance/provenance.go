// Package provenance says whose a PersistentVolumeClaim is, and so what an uninstall may do to it.
// The stub and the kubectl plugin both go by it.
package provenance

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/workloads"
)

// MadeByCDI reports whether the claim was made for a DataVolume. The stub deletes no other.
func MadeByCDI(pvc metav1.Object) bool {
	return pvc.GetAnnotations()[cdiv1.AnnotationCreatedForDataVolume] != ""
}

// MadeForOwner reports whether the claim was made for the very DataVolume that owns it now.
func MadeForOwner(pvc metav1.Object) bool {
	return slices.ContainsFunc(pvc.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return IsDataVolume(ref) && string(ref.UID) == pvc.GetAnnotations()[cdiv1.AnnotationCreatedForDataVolume]
	})
}

// IsDataVolume reports whether an owner is a DataVolume.
func IsDataVolume(ref metav1.OwnerReference) bool {
	kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
	return kind.Group == cdiv1.GroupVersion.Group && kind.Kind == "DataVolume"
}

// OtherOwners returns the claim's owners that are no DataVolumes.
func OtherOwners(pvc metav1.Object) []metav1.OwnerReference {
	return slices.DeleteFunc(slices.Clone(pvc.GetOwnerReferences()), IsDataVolume)
}

// GoesWithCron reports whether obj is labelled to be deleted together with its cron.
func GoesWithCron(obj metav1.Object) bool {
	return obj.GetLabels()[cdiv1.LabelDataImportCron] != "" && obj.GetLabels()[cdiv1.LabelDataImportCronCleanup] == "true"
}

// IsDisposable reports whether obj is a cron's, and was not asked to outlive it.
func IsDisposable(obj metav1.Object) bool {
	labels := obj.GetLabels()
	return GoesWithCron(obj) || labels[cdiv1.LabelDataImportCron] != "" && labels[workloads.RetentionLabel] == string(cdiv1.RetainNone)
}

// Fate is what an uninstall does to a claim.
type Fate string

// The fates.
const (
	Untouched Fate = "untouched"
	// Released claims survive, and lose the DataVolume as their owner.
	Released Fate = "released"
	Deleted  Fate = "deleted"
)

// FateOf decides on a claim. Its DataVolume must still be there to own it, or the garbage collector decides first.
func FateOf(pvc metav1.Object, volumeExists bool, strategy api.UninstallStrategy) Fate {
	otherOwners := OtherOwners(pvc)
	switch {
	case MadeByCDI(pvc) && IsDisposable(pvc):
		return Deleted
	case MadeForOwner(pvc) && strategy == api.RemoveWorkloads:
		return Deleted
	case MadeForOwner(pvc) && !volumeExists && len(otherOwners) == 0:
		return Deleted // Its user has deleted the DataVolume, and the garbage collector is behind.
	case len(otherOwners) < len(pvc.GetOwnerReferences()):
		return Released
	}
	return Untouched
}
