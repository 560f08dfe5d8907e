package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
)

// DataSource is a lasting name for a disk image, whichever volume holds it at the moment.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=das,categories=all
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Source,type=string,JSONPath=`.spec.source.*.name`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type DataSource struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec says where the image is.
	// +required
	Spec DataSourceSpec `json:"spec"`

	// Status says whether the image can be used. It is no subresource, so writing it raises the generation.
	Status DataSourceStatus `json:"status,omitzero"`
}

// DataSourceList is a list of DataSources.
//
// +kubebuilder:object:root=true
type DataSourceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []DataSource `json:"items"`
}

// DataSourceSpec says where an image is.
type DataSourceSpec struct {
	// Source points to the image with one of its fields. It is empty until a cron's first import ends.
	// +required
	Source DataSourceSource `json:"source"`
}

// DataSourceSource points to an image. At most one field is set.
type DataSourceSource struct {
	// PVC is a PersistentVolumeClaim that holds the image.
	PVC *Reference `json:"pvc,omitempty"`

	// Snapshot is a VolumeSnapshot that holds the image.
	Snapshot *Reference `json:"snapshot,omitempty"`

	// DataSource makes this an alias of another DataSource in the same namespace, which is no alias itself.
	DataSource *Reference `json:"dataSource,omitempty"`
}

// DataSourceStatus says whether an image can be used.
type DataSourceStatus struct {
	// Source is the claim or snapshot that the spec leads to. It is empty while that is not ready.
	Source DataSourceSource `json:"source,omitzero"`

	// Conditions hold Ready, whose reason says what is missing.
	Conditions []api.Condition `json:"conditions,omitempty"`
}
