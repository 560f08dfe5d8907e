// Package claim says what a PersistentVolumeClaim holds.
package claim

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// Bound reports whether the claim has a volume, and is not about to give it up.
func Bound(pvc *corev1.PersistentVolumeClaim) bool {
	return pvc.Status.Phase == corev1.ClaimBound && !kube.Deleting(pvc)
}

// Populated reports whether someone has marked the claim as holding the data of its DataVolume.
func Populated(pvc metav1.Object) bool {
	return pvc.GetAnnotations()[cdiv1.AnnotationPopulatedFor] == pvc.GetName()
}

// Empty reports whether the claim cannot hold data, as it has never had a volume.
func Empty(pvc *corev1.PersistentVolumeClaim) bool {
	return pvc.Status.Phase == corev1.ClaimPending && pvc.Spec.VolumeName == "" && !Populated(pvc)
}

// NoImporter explains why a claim stays unpopulated, and what to do about it.
func NoImporter(pvc metav1.Object) finding.Finding {
	return finding.New("NoImporter", "The CDI stub has no importer: fill PVC %s/%s yourself, then annotate it %s=%[2]s",
		pvc.GetNamespace(), pvc.GetName(), cdiv1.AnnotationPopulatedFor)
}
