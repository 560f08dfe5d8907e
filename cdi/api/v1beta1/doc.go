// Package v1beta1 is the cdi.kubevirt.io/v1beta1 API: the importer and the disk images that it manages.
//
// Fields are optional unless they are marked as required.
//
// +groupName=cdi.kubevirt.io
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
package v1beta1
