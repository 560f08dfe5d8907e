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

// GoesWithCron reports whether a DataVolume or claim is a proven import, and labelled to be deleted together with its cron.
func GoesWithCron(volume metav1.Object) bool {
	return workloads.IsImport(volume) && hasCleanupLabel(volume)
}

// DataSourceGoesWithCron is GoesWithCron for a DataSource.
func DataSourceGoesWithCron(source metav1.Object) bool {
	return workloads.BelongsToImage(source, source.GetName()) && hasCleanupLabel(source)
}

func hasCleanupLabel(obj metav1.Object) bool {
	return obj.GetLabels()[cdiv1.LabelDataImportCronCleanup] == "true"
}

// Restored reports whether obj comes from a backup, or is a copy, and has not met its cron since.
// That cron may have yet to be restored.
func Restored(obj metav1.Object) bool {
	seenAs, seen := obj.GetAnnotations()[workloads.SeenAsAnnotation]
	return seen && seenAs != string(obj.GetUID())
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
	// SSP makes the namespace an owner of an image only to carry it through a repair.
	hasOtherOwner := slices.ContainsFunc(OtherOwners(pvc), func(ref metav1.OwnerReference) bool { return ref.Kind != "Namespace" })
	switch {
	case MadeByCDI(pvc) && workloads.IsDisposable(pvc):
		return Deleted
	case MadeForOwner(pvc) && strategy == api.RemoveWorkloads:
		return Deleted
	case MadeForOwner(pvc) && !volumeExists && !hasOtherOwner:
		return Deleted // Its user has deleted the DataVolume, and the garbage collector is behind.
	case slices.ContainsFunc(pvc.GetOwnerReferences(), IsDataVolume):
		return Released
	}
	return Untouched
}

// FateInRepair is FateOf for a CDI resource that will be made again: see ownership.IsUninstall.
// Whatever is labelled for a cron is then released, since a label is enough to spare a claim.
func FateInRepair(pvc metav1.Object, volumeExists bool, strategy api.UninstallStrategy) Fate {
	fate := FateOf(pvc, volumeExists, strategy)
	if fate == Deleted && pvc.GetLabels()[cdiv1.LabelDataImportCron] != "" {
		return Released
	}
	return fate
}
