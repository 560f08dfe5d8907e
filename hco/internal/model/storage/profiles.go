package storage

import (
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=storageprofiles,verbs=get;list;watch;patch

// ProfileKind is that of CDI's choices for one storage class.
var ProfileKind = kube.NewKind(cdiv1.GroupVersion, "StorageProfile")

// assumedAnnotation is on a StorageProfile whose modes are HCO's, and no user's.
const assumedAnnotation = "keelson.dev/assumed-modes"

// AssumedModes are those of a claim that asks for nothing special, which any provisioner of disks can serve.
func AssumedModes() []cdiv1.ClaimPropertySet {
	return []cdiv1.ClaimPropertySet{{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, VolumeMode: corev1.PersistentVolumeFilesystem,
	}}
}

// MayAssumeModes is false for a provisioner of buckets or snapshots, and for static volumes, from which CDI reads the modes.
func MayAssumeModes(provisioner string) bool {
	makesBuckets := strings.HasSuffix(provisioner, "/bucket") || strings.HasSuffix(provisioner, "/obc")
	return !makesBuckets && !slices.Contains([]string{"", "kubernetes.io/no-provisioner", "stork-snapshot"}, provisioner)
}

// HasAssumedModes reports whether the profile's modes are still those that [Complete] gave it.
func HasAssumedModes(profile *cdiv1.StorageProfile) bool {
	return metav1.HasAnnotation(profile.ObjectMeta, assumedAnnotation) && reflect.DeepEqual(profile.Spec.ClaimPropertySets, AssumedModes())
}

// Complete gives modes to a profile for which CDI has found none, and would therefore make no claim.
// It takes them back once a newer CDI knows the provisioner. Modes that a user has set are never changed.
func Complete(profile *cdiv1.StorageProfile) {
	lacksModes := len(profile.Spec.ClaimPropertySets)+len(profile.Status.ClaimPropertySets) == 0
	isKnown := conditions.IsTrue(profile.Status.Conditions, "Recognized")
	switch {
	case lacksModes && !isKnown && MayAssumeModes(profile.Status.Provisioner):
		profile.Spec.ClaimPropertySets = AssumedModes()
		metav1.SetMetaDataAnnotation(&profile.ObjectMeta, assumedAnnotation, "true")
	case !HasAssumedModes(profile):
		delete(profile.Annotations, assumedAnnotation)
	case isKnown:
		profile.Spec.ClaimPropertySets = nil
		delete(profile.Annotations, assumedAnnotation)
	}
}
