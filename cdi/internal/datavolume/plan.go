package datavolume

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/claim"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/imagelabel"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// observation is what one pass has read. Absent objects are nil.
type observation struct {
	volume *cdiv1.DataVolume
	claim  *corev1.PersistentVolumeClaim
	// classes are read only until the claim is bound.
	classes storageClasses
	// cron is the one that the volume is labelled for. It is read only while a claim waits to be bound.
	cron *cdiv1.DataImportCron
	// profile is that of the class which a claim would get. It is read only when a claim must be made.
	profile cdiv1.StorageProfileSpec
	// original is the claim that the volume clones. It is read only when a claim must be made.
	original *corev1.PersistentVolumeClaim
}

// plan holds at most one write.
type plan struct {
	create *corev1.PersistentVolumeClaim
	// adopt holds the owners that the claim is to have.
	adopt   []metav1.OwnerReference
	discard bool
	// blocker says why the volume has no claim that it can use.
	blocker finding.Finding
}

func decide(seen observation, installation gate.Installation) plan {
	volume, pvc := seen.volume, seen.claim
	switch {
	case pvc == nil:
		create, blocker := newClaim(seen, installation)
		return plan{create: create, blocker: blocker}
	case kube.Deleting(pvc):
		return plan{blocker: claimTerminating(pvc)}
	case !metav1.IsControlledBy(pvc, volume):
		return planAdoption(volume, pvc, installation)
	case waitsOnFormerDefault(seen):
		return plan{discard: true, blocker: claimTerminating(pvc)}
	}
	return plan{}
}

func claimTerminating(pvc *corev1.PersistentVolumeClaim) finding.Finding {
	return finding.New("ClaimTerminating", "PVC %s is being deleted, and is made again once it is gone", pvc.Name)
}

func planAdoption(volume *cdiv1.DataVolume, pvc *corev1.PersistentVolumeClaim, installation gate.Installation) plan {
	// A namesake is this volume before a restore from backup gave it a new UID.
	if owner := metav1.GetControllerOf(pvc); owner != nil && (!provenance.IsDataVolume(*owner) || owner.Name != volume.Name) {
		return plan{blocker: finding.New("ErrResourceExists", "PVC %s belongs to %s %s", pvc.Name, owner.Kind, owner.Name)}
	}
	allowed := installation.AdoptClaims
	if choice, ok := volume.Annotations[cdiv1.AnnotationAllowClaimAdoption]; ok {
		allowed = choice == "true"
	}
	if !allowed && !claim.Populated(pvc) && !provenance.MadeByCDI(pvc) {
		return plan{blocker: finding.New("ErrResourceExists",
			"PVC %s exists already: if it holds this volume's data, annotate it %s=%[1]s", pvc.Name, cdiv1.AnnotationPopulatedFor)}
	}
	return plan{adopt: slices.Concat(provenance.OtherOwners(pvc), ownedBy(volume))}
}

// waitsOnFormerDefault reports whether a cron's import should start again on a new default class.
// It compares with the default of the time, not with the claim's class, which admission may have changed.
func waitsOnFormerDefault(seen observation) bool {
	former, tookDefault := seen.claim.Annotations[defaultClassAnnotation]
	current := seen.classes.defaultFor(seen.volume.Spec)
	return tookDefault && current != "" && current != former &&
		seen.cron != nil && imagelabel.IsImportOf(seen.volume, seen.cron) && provenance.MadeByCDI(seen.claim) && claim.Empty(seen.claim)
}

func ownedBy(volume *cdiv1.DataVolume) []metav1.OwnerReference {
	return []metav1.OwnerReference{*metav1.NewControllerRef(volume, kinds.DataVolume.GroupVersionKind)}
}
