// Package v1beta2 declares the deprecated ssp.kubevirt.io/v1beta2 for the CRD. Its schema is that of
// v1beta3, so the API server converts between them with no webhook and no loss. Programs use v1beta3.
//
// +groupName=ssp.kubevirt.io
// +kubebuilder:validation:Optional
package v1beta2

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/ssp/api/v1beta3"
)

// SSP provides what virtual machines are created from: golden images and templates.
//
// +kubebuilder:deprecatedversion:warning="ssp.kubevirt.io/v1beta2 is deprecated: use v1beta3"
// +kubebuilder:metadata:annotations={"argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:resource:path=ssps
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type SSP struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is what to deploy.
	Spec v1beta3.SSPSpec `json:"spec,omitzero"`

	// Status is the state of what is deployed.
	Status v1beta3.SSPStatus `json:"status,omitzero"`
}
