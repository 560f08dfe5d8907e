package datavolume

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/claim"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

// deriveStatus reports on the claim, or on the blocker if there is one. Ready carries the first thing
// that is missing, so that DataSources and crons can pass it on.
func deriveStatus(seen observation, blocker finding.Finding, now time.Time) cdiv1.DataVolumeStatus {
	status := cdiv1.DataVolumeStatus{Phase: cdiv1.DataVolumePending, Progress: "N/A"}
	binding, transfer := blocker, claim.NoImporter(seen.volume)
	if !blocker.Found() {
		status.ClaimName = seen.claim.Name
		status.Phase, binding = bindingOf(seen.claim, seen.classes)
		if claim.Populated(seen.claim) {
			transfer = finding.New("Completed", "PVC %s is marked as populated", seen.claim.Name)
		}
	}

	bound, readiness := status.Phase == cdiv1.DataVolumePVCBound, binding
	if bound {
		readiness = transfer
		if claim.Populated(seen.claim) {
			status.Phase, status.Progress = cdiv1.DataVolumeSucceeded, "100.0%"
		}
	}
	status.Conditions = conditions.Settle(seen.volume.Status.Conditions, []api.Condition{
		binding.Condition(cdiv1.ConditionBound, bound),
		readiness.Condition(cdiv1.ConditionReady, status.Phase == cdiv1.DataVolumeSucceeded),
		transfer.Condition(cdiv1.ConditionRunning, false),
	}, now)
	return status
}

func bindingOf(pvc *corev1.PersistentVolumeClaim, classes storageClasses) (cdiv1.DataVolumePhase, finding.Finding) {
	class, missing := classes.find(pvc.Spec.StorageClassName)
	switch {
	case pvc.Status.Phase == corev1.ClaimBound:
		return cdiv1.DataVolumePVCBound, finding.New("Bound", "PVC %s is bound", pvc.Name)
	case pvc.Status.Phase == corev1.ClaimLost:
		return cdiv1.DataVolumeFailed, finding.New("ClaimLost", "PVC %s has lost its PersistentVolume", pvc.Name)
	case class == nil:
		return cdiv1.DataVolumePending, missing
	case class.VolumeBindingMode != nil && *class.VolumeBindingMode == storagev1.VolumeBindingWaitForFirstConsumer:
		return cdiv1.DataVolumeWaitForFirstConsumer, finding.New("Pending",
			"Storage class %s binds PVC %s once a pod uses it, and the CDI stub starts none", class.Name, pvc.Name)
	}
	return cdiv1.DataVolumePending, finding.New("Pending", "PVC %s waits for a volume of storage class %s", pvc.Name, class.Name)
}
