package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
)

// StorageProfile says how to make volumes in the storage class of the same name. CDI makes one for each class.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=storageprofiles,scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Provisioner,type=string,JSONPath=`.status.provisioner`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type StorageProfile struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is yours to edit. It overrides what CDI would choose.
	// +required
	Spec StorageProfileSpec `json:"spec"`

	// Status holds the values in force.
	Status StorageProfileStatus `json:"status,omitzero"`
}

// StorageProfileList is a list of StorageProfiles.
//
// +kubebuilder:object:root=true
type StorageProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []StorageProfile `json:"items"`
}

// StorageProfileSpec holds the choices for one storage class.
type StorageProfileSpec struct {
	// ClaimPropertySets are the modes that the class supports, the preferred first.
	// +kubebuilder:validation:MaxItems=8
	ClaimPropertySets []ClaimPropertySet `json:"claimPropertySets,omitempty"`

	// CloneStrategy is the preferred way to clone: copy, snapshot or csi-clone.
	CloneStrategy string `json:"cloneStrategy,omitempty"`

	// DataImportCronSourceFormat is the form in which a cron keeps its imports: pvc or snapshot.
	DataImportCronSourceFormat string `json:"dataImportCronSourceFormat,omitempty"`

	// SnapshotClass is the VolumeSnapshotClass of the snapshots that CDI takes.
	SnapshotClass string `json:"snapshotClass,omitempty"`
}

// ClaimPropertySet is one combination of modes that a storage class supports.
type ClaimPropertySet struct {
	// AccessModes are those of the PVC.
	// +required
	// +kubebuilder:validation:MaxItems=4
	// +kubebuilder:validation:items:Enum=ReadWriteOnce;ReadOnlyMany;ReadWriteMany;ReadWriteOncePod
	AccessModes []corev1.PersistentVolumeAccessMode `json:"accessModes"`

	// VolumeMode is that of the PVC.
	// +required
	// +kubebuilder:validation:Enum=Block;Filesystem
	VolumeMode corev1.PersistentVolumeMode `json:"volumeMode"`
}

// StorageProfileStatus holds the choices in force.
type StorageProfileStatus struct {
	StorageProfileSpec `json:",inline"`

	// StorageClass is the name of the class.
	StorageClass string `json:"storageClass,omitempty"`

	// Provisioner is that of the class.
	Provisioner string `json:"provisioner,omitempty"`

	// Conditions say whether a full CDI recognizes the provisioner. The stub reports none.
	Conditions []api.Condition `json:"conditions,omitempty"`
}
