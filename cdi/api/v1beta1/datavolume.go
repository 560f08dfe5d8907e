package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
)

// DataVolume is a PersistentVolumeClaim of the same name, together with the data to fill it with.
// Keelson's own CDI creates the claim but copies no data.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=dv;dvs,categories=all
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Progress,type=string,JSONPath=`.status.progress`
// +kubebuilder:printcolumn:name=Restarts,type=integer,JSONPath=`.status.restartCount`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type DataVolume struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the claim and the origin of its data. Only checkpoints and finalCheckpoint can be changed.
	// ---
	// The rules sit here, not on the type, because templates use the type too and must stay editable.
	// +required
	// +kubebuilder:validation:XValidation:rule="has(self.pvc) != has(self.storage)",message="exactly one of pvc and storage is required"
	// +kubebuilder:validation:XValidation:rule="!has(self.pvc) || (has(self.pvc.accessModes) && size(self.pvc.accessModes) == 1)",message="pvc needs exactly one access mode"
	// +kubebuilder:validation:XValidation:rule="!(has(self.source) && has(self.sourceRef))",message="source and sourceRef exclude each other"
	// +kubebuilder:validation:XValidation:rule="has(self.source) || has(self.sourceRef) || (has(self.pvc) && (has(self.pvc.dataSource) || has(self.pvc.dataSourceRef))) || (has(self.storage) && (has(self.storage.dataSource) || has(self.storage.dataSourceRef)))",message="the data needs an origin: source, sourceRef, or the claim's dataSource or dataSourceRef"
	// +kubebuilder:validation:XValidation:rule="!has(self.source) || [has(self.source.http), has(self.source.s3), has(self.source.gcs), has(self.source.registry), has(self.source.pvc), has(self.source.snapshot), has(self.source.upload), has(self.source.blank), has(self.source.imageio), has(self.source.vddk)].exists_one(given, given)",message="source needs exactly one of its fields"
	// +kubebuilder:validation:XValidation:rule="!has(self.source) || !has(self.source.registry) || has(self.source.registry.url) != has(self.source.registry.imageStream)",message="source.registry needs exactly one of url and imageStream"
	// +kubebuilder:validation:XValidation:rule="!has(self.sourceRef) || self.sourceRef.kind == 'DataSource'",message="sourceRef.kind must be DataSource"
	// +kubebuilder:validation:XValidation:rule="has(self.source) ? has(oldSelf.source) && self.source == oldSelf.source : !has(oldSelf.source)",message="source is immutable"
	// +kubebuilder:validation:XValidation:rule="has(self.sourceRef) ? has(oldSelf.sourceRef) && self.sourceRef == oldSelf.sourceRef : !has(oldSelf.sourceRef)",message="sourceRef is immutable"
	// +kubebuilder:validation:XValidation:rule="has(self.pvc) ? has(oldSelf.pvc) && self.pvc == oldSelf.pvc : !has(oldSelf.pvc)",message="pvc is immutable"
	// +kubebuilder:validation:XValidation:rule="has(self.storage) ? has(oldSelf.storage) && self.storage == oldSelf.storage : !has(oldSelf.storage)",message="storage is immutable"
	// +kubebuilder:validation:XValidation:rule="has(self.contentType) ? has(oldSelf.contentType) && self.contentType == oldSelf.contentType : !has(oldSelf.contentType)",message="contentType is immutable"
	// +kubebuilder:validation:XValidation:rule="has(self.preallocation) ? has(oldSelf.preallocation) && self.preallocation == oldSelf.preallocation : !has(oldSelf.preallocation)",message="preallocation is immutable"
	// +kubebuilder:validation:XValidation:rule="has(self.priorityClassName) ? has(oldSelf.priorityClassName) && self.priorityClassName == oldSelf.priorityClassName : !has(oldSelf.priorityClassName)",message="priorityClassName is immutable"
	// +kubebuilder:validation:XValidation:rule="has(self.serviceAccountName) ? has(oldSelf.serviceAccountName) && self.serviceAccountName == oldSelf.serviceAccountName : !has(oldSelf.serviceAccountName)",message="serviceAccountName is immutable"
	Spec DataVolumeSpec `json:"spec"`

	// Status is how far the claim and its data have come.
	Status DataVolumeStatus `json:"status,omitzero"`
}

// DataVolumeList is a list of DataVolumes.
//
// +kubebuilder:object:root=true
type DataVolumeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []DataVolume `json:"items"`
}

// DataVolumeSpec is a claim and the origin of its data.
type DataVolumeSpec struct {
	// Source is where the data comes from. Set exactly one of its fields.
	Source *DataVolumeSource `json:"source,omitempty"`

	// SourceRef takes the data from whatever a DataSource points to, in place of source.
	SourceRef *DataVolumeSourceRef `json:"sourceRef,omitempty"`

	// PVC is the complete spec of the claim, used as it is. Set this or storage.
	PVC *corev1.PersistentVolumeClaimSpec `json:"pvc,omitempty"`

	// Storage describes the claim, and leaves it to CDI to fill the gaps. Set this or pvc.
	Storage *StorageSpec `json:"storage,omitempty"`

	// ContentType is kubevirt for a disk image, which is assumed, or archive for a tar file to unpack.
	// +kubebuilder:validation:Enum=kubevirt;archive
	ContentType string `json:"contentType,omitempty"`

	// Preallocation makes the disk take up its full size at once.
	Preallocation *bool `json:"preallocation,omitempty"`

	// PriorityClassName is the PriorityClass of the pod that moves the data.
	PriorityClassName string `json:"priorityClassName,omitempty"`

	// ServiceAccountName is the ServiceAccount of the pod that moves the data.
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// Checkpoints are the steps of an import in stages, each of which copies what changed since the last.
	Checkpoints []DataVolumeCheckpoint `json:"checkpoints,omitempty"`

	// FinalCheckpoint says that no checkpoint will follow, so that the import can end.
	FinalCheckpoint bool `json:"finalCheckpoint,omitempty"`
}

// DataVolumeSourceRef points to a DataSource.
type DataVolumeSourceRef struct {
	// Kind is always DataSource.
	// +required
	Kind string `json:"kind"`

	// Namespace is that of the DataSource. When unset, it is the DataVolume's.
	Namespace string `json:"namespace,omitempty"`

	// Name is that of the DataSource.
	// +required
	Name string `json:"name"`
}

// StorageSpec is the spec of a claim, in which anything may be left for CDI to fill in.
type StorageSpec struct {
	// AccessModes are the ways in which the volume can be mounted. When unset, the storage class decides.
	AccessModes []corev1.PersistentVolumeAccessMode `json:"accessModes,omitempty"`

	// VolumeMode is Filesystem or Block. When unset, the storage class decides.
	VolumeMode *corev1.PersistentVolumeMode `json:"volumeMode,omitempty"`

	// Resources gives the size of the disk. A clone may leave it out.
	Resources corev1.VolumeResourceRequirements `json:"resources,omitzero"`

	// StorageClassName is the claim's storage class. Unset means the default class, and empty means none.
	StorageClassName *string `json:"storageClassName,omitempty"`

	// Selector keeps the claim to PersistentVolumes with matching labels.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// VolumeName binds the claim to one PersistentVolume.
	VolumeName string `json:"volumeName,omitempty"`

	// DataSource is a snapshot or claim that Kubernetes, not CDI, fills the volume from.
	DataSource *corev1.TypedLocalObjectReference `json:"dataSource,omitempty"`

	// DataSourceRef is an object that a volume populator, not CDI, fills the volume from.
	DataSourceRef *corev1.TypedObjectReference `json:"dataSourceRef,omitempty"`
}

// DataVolumeCheckpoint is one step of an import in stages.
type DataVolumeCheckpoint struct {
	// Previous identifies the source's snapshot that is already copied. It is empty in the first step.
	// +required
	Previous string `json:"previous"`

	// Current identifies the source's snapshot to catch up with.
	// +required
	Current string `json:"current"`
}

// DataVolumePhase says in one word how far a DataVolume has come.
type DataVolumePhase string

// DataVolumeStatus is how far a claim and its data have come.
type DataVolumeStatus struct {
	// Phase is the current step. Succeeded means that the volume is ready for use.
	Phase DataVolumePhase `json:"phase,omitempty"`

	// ClaimName is the name of the PersistentVolumeClaim.
	ClaimName string `json:"claimName,omitempty"`

	// Progress is the share of the data that has been copied, such as 42.0%, or N/A.
	Progress string `json:"progress,omitempty"`

	// RestartCount is how often the pod that moves the data has restarted.
	RestartCount int32 `json:"restartCount,omitempty"`

	// Conditions are Bound, for the claim; Running, for the transfer; and Ready.
	Conditions []api.Condition `json:"conditions,omitempty"`
}
