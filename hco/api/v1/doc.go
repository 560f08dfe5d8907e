// Package v1 is the hco.kubevirt.io/v1 API. It groups the settings of v1beta1 by topic, and shares that version's
// types wherever the two agree. A cluster serves it only if it was installed with v1 turned on.
//
// Fields are optional unless they are marked as required.
//
// +groupName=hco.kubevirt.io
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
package v1
