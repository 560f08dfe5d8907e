package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CDIConfig publishes the settings of the CDI resource to other programs, such as KubeVirt.
// CDI maintains one, named config. To change it, edit spec.config of the CDI resource.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=cdiconfigs,scope=Cluster
type CDIConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is a copy of the CDI resource's spec.config.
	// +required
	Spec CDIConfigSpec `json:"spec"`

	// Status holds the values in force, with defaults filled in. It is no subresource.
	Status CDIConfigStatus `json:"status,omitzero"`
}

// CDIConfigList is a list of CDIConfigs.
//
// +kubebuilder:object:root=true
type CDIConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []CDIConfig `json:"items"`
}

// CDIConfigStatus holds the settings in force.
type CDIConfigStatus struct {
	// FilesystemOverhead has the global share, and the share of every storage class.
	FilesystemOverhead *FilesystemOverhead `json:"filesystemOverhead,omitempty"`

	// ScratchSpaceStorageClass is the class of temporary volumes. It is empty if the chosen class does not exist.
	ScratchSpaceStorageClass string `json:"scratchSpaceStorageClass,omitempty"`

	// Preallocation says whether disks take up their full size at once.
	Preallocation bool `json:"preallocation,omitempty"`

	// DefaultPodResourceRequirements are the requests and limits of the pods that move data.
	DefaultPodResourceRequirements *corev1.ResourceRequirements `json:"defaultPodResourceRequirements,omitempty"`

	// ImagePullSecrets are used to pull CDI's own images.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`

	// ImportProxy is the proxy that imports go through.
	ImportProxy *ImportProxy `json:"importProxy,omitempty"`

	// UploadProxyURL is where clients send uploads.
	UploadProxyURL string `json:"uploadProxyURL,omitempty"`

	// UploadProxyCA verifies the upload proxy. The stub runs no proxy, and leaves it empty.
	UploadProxyCA string `json:"uploadProxyCA,omitempty"`
}
