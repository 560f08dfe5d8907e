// Package v1beta1 is the hco.kubevirt.io/v1beta1 API: one resource that describes the whole stack.
//
// Fields are optional unless they are marked as required.
//
// +groupName=hco.kubevirt.io
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
package v1beta1
