// Package v1beta3 is the ssp.kubevirt.io/v1beta3 API: golden images and templates for virtual machines.
//
// Fields are optional unless they are marked as required.
//
// +groupName=ssp.kubevirt.io
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
package v1beta3
