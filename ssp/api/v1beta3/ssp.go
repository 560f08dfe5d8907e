package v1beta3

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
)

// SSP provides what virtual machines are created from: golden images and templates.
// A cluster has at most one.
//
// +kubebuilder:object:root=true
// +kubebuilder:metadata:annotations={"argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:resource:path=ssps
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Available,type=string,JSONPath=`.status.conditions[?(@.type=="Available")].status`
// +kubebuilder:printcolumn:name=Degraded,type=string,JSONPath=`.status.conditions[?(@.type=="Degraded")].status`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.observedVersion`
// +kubebuilder:printcolumn:name=Paused,type=boolean,JSONPath=`.status.paused`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type SSP struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is what to deploy.
	Spec SSPSpec `json:"spec,omitzero"`

	// Status is the state of what is deployed.
	Status SSPStatus `json:"status,omitzero"`
}

// SSPList is a list of SSP resources.
//
// +kubebuilder:object:root=true
type SSPList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []SSP `json:"items"`
}

// SSPSpec is what the operator deploys.
type SSPSpec struct {
	// CommonTemplates configures the templates and the golden images that they boot from.
	// +required
	CommonTemplates CommonTemplates `json:"commonTemplates"`

	// TemplateValidator configures the webhook that checks virtual machines against their template's rules.
	TemplateValidator *TemplateValidator `json:"templateValidator,omitempty"`

	// TLSSecurityProfile chooses the TLS versions and ciphers of the template validator's webhooks.
	TLSSecurityProfile *api.TLSSecurityProfile `json:"tlsSecurityProfile,omitempty"`

	// TokenGenerationService configures the service that issues tokens for VNC consoles.
	// Keelson does not deploy it.
	TokenGenerationService *TokenGenerationService `json:"tokenGenerationService,omitempty"`

	// EnableMultipleArchitectures provides golden images for each architecture under cluster,
	// not only for the first.
	EnableMultipleArchitectures *bool `json:"enableMultipleArchitectures,omitempty"`

	// Cluster tells the operator which CPU architectures the nodes have.
	Cluster *Cluster `json:"cluster,omitempty"`

	RetiredFields `json:",inline"`
}

// CommonTemplates configures the templates and the golden images that they boot from.
type CommonTemplates struct {
	// Namespace is where the virtual machine templates go. The operator does not create it.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace"`

	// DataImportCronTemplates are the golden images to keep up to date, each with a DataImportCron.
	DataImportCronTemplates []DataImportCronTemplate `json:"dataImportCronTemplates,omitempty"`
}

// DataImportCronTemplate describes the DataImportCron of one golden image.
type DataImportCronTemplate struct {
	// Metadata is that of the cron. A name is needed; the namespace is kubevirt-os-images when unset.
	api.ObjectMeta `json:"metadata,omitzero"`

	// Spec is that of the cron. A cron cannot be changed, so a change here replaces it.
	// +required
	Spec cdiv1.DataImportCronSpec `json:"spec"`
}

// TemplateValidator configures the webhook that checks virtual machines against their template's rules.
type TemplateValidator struct {
	// Replicas is the number of validator pods.
	// +kubebuilder:default=2
	// +kubebuilder:validation:Minimum=0
	Replicas *int32 `json:"replicas,omitempty"`

	// Placement chooses the nodes for those pods.
	Placement *api.NodePlacement `json:"placement,omitempty"`
}

// TokenGenerationService configures the service that issues tokens for VNC consoles.
type TokenGenerationService struct {
	// Enabled asks for the service to be deployed.
	Enabled bool `json:"enabled,omitempty"`
}

// Cluster lists the CPU architectures of the nodes: amd64, arm64 or s390x.
type Cluster struct {
	// ControlPlaneArchitectures are those of the control-plane nodes. The first is the default architecture.
	ControlPlaneArchitectures []string `json:"controlPlaneArchitectures,omitempty"`

	// WorkloadArchitectures are those of the nodes that run virtual machines.
	WorkloadArchitectures []string `json:"workloadArchitectures,omitempty"`
}

// SSPStatus is the state of what the operator deploys.
type SSPStatus struct {
	// Phase sums up the state, such as Deploying, Deployed or Deleting.
	Phase api.Phase `json:"phase,omitempty"`

	// Conditions include Available, Progressing and Degraded.
	Conditions []api.Condition `json:"conditions,omitempty"`

	// ObservedGeneration is the generation of the spec that this status is about.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Paused is true while the operator repairs nothing, because of the annotation kubevirt.io/operator.paused
	// or a pause of the HyperConverged.
	Paused bool `json:"paused,omitempty"`

	// OperatorVersion is the version of the operator that manages this resource.
	OperatorVersion string `json:"operatorVersion,omitempty"`

	// TargetVersion is the version being deployed.
	TargetVersion string `json:"targetVersion,omitempty"`

	// ObservedVersion is the last version that was fully deployed.
	ObservedVersion string `json:"observedVersion,omitempty"`

	// FailedCrons are the first 200 DataImportCrons that a template asks for, and that cannot be deployed.
	// +listType=atomic
	FailedCrons []FailedCron `json:"failedCrons,omitempty"`
}

// FailedCron says why the DataImportCron of a golden image cannot be deployed.
type FailedCron struct {
	// Namespace is that of the cron.
	Namespace string `json:"namespace,omitempty"`

	// Name is that of the cron, which ends in its architecture if the image has several.
	Name string `json:"name,omitempty"`

	// Reason gives the cause in one word, for programs.
	Reason string `json:"reason,omitempty"`

	// Message gives the cause.
	Message string `json:"message,omitempty"`
}
