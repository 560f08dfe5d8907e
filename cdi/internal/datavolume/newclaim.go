package datavolume

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/settings"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/workloads"
)

// defaultClassAnnotation, on a claim whose volume names no class, is the default when it was made.
const defaultClassAnnotation = "keelson.dev/default-storage-class"

// newClaim returns the volume's claim, or why none can be made yet.
func newClaim(seen observation, installation gate.Installation) (*corev1.PersistentVolumeClaim, finding.Finding) {
	volume := seen.volume
	spec := volume.Spec.PVC.DeepCopy()
	if spec == nil {
		var blocker finding.Finding
		if spec, blocker = completeStorage(seen); blocker.Found() {
			return nil, blocker
		}
	}

	annotations := labels.Merge(volume.Annotations, labels.Set{
		cdiv1.AnnotationCreatedForDataVolume: string(volume.UID),
		cdiv1.AnnotationContentType:          cmp.Or(volume.Spec.ContentType, "kubevirt"),
	})
	delete(annotations, cdiv1.AnnotationPopulatedFor) // A new claim is empty, whatever its volume says.
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	delete(annotations, defaultClassAnnotation)
	delete(annotations, workloads.SeenAsAnnotation)
	if namedClass(volume.Spec) == nil {
		annotations[defaultClassAnnotation] = seen.classes.defaultFor(volume.Spec)
	}

	claimLabels := labels.Merge(volume.Labels, installation.Labels)
	claimLabels["app"] = "containerized-data-importer"

	return &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: volume.Namespace, Name: volume.Name,
			Labels: claimLabels, Annotations: annotations, OwnerReferences: ownedBy(volume),
		},
		Spec: *spec,
	}, finding.Finding{}
}

// completeStorage fills the gaps in spec.storage from the default class, its profile and the source.
func completeStorage(seen observation) (*corev1.PersistentVolumeClaimSpec, finding.Finding) {
	storage := seen.volume.Spec.Storage.DeepCopy()
	spec := &corev1.PersistentVolumeClaimSpec{
		AccessModes:      storage.AccessModes,
		VolumeMode:       storage.VolumeMode,
		Resources:        storage.Resources,
		StorageClassName: storage.StorageClassName,
		Selector:         storage.Selector,
		VolumeName:       storage.VolumeName,
		DataSource:       storage.DataSource,
		DataSourceRef:    storage.DataSourceRef,
	}
	if class := seen.classes.defaultFor(seen.volume.Spec); spec.StorageClassName == nil && class != "" {
		spec.StorageClassName = &class
	}
	modes := settings.Modes(seen.profile, *spec)
	spec.VolumeMode = cmp.Or(spec.VolumeMode, &modes.VolumeMode)
	if len(spec.AccessModes) == 0 {
		if class, missing := seen.classes.find(spec.StorageClassName); class == nil {
			return nil, missing
		}
		spec.AccessModes = modes.AccessModes
	}
	if spec.Resources.Requests.Storage().IsZero() {
		if seen.original == nil || seen.original.Spec.Resources.Requests.Storage().IsZero() { // A size that cannot be decoded is unset.
			return nil, finding.New("NoSize", "spec.storage requests no size, and there is no source PVC to take it from")
		}
		spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: *seen.original.Spec.Resources.Requests.Storage()}
	}
	return spec, finding.Finding{}
}

// namedClass returns the class that a volume asks for, or nil if it takes the default.
func namedClass(spec cdiv1.DataVolumeSpec) *string {
	if spec.PVC != nil {
		return spec.PVC.StorageClassName
	}
	return spec.Storage.StorageClassName
}
