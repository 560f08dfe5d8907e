package v1

import (
	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

// Security configures certificates and TLS.
type Security struct {
	// CertConfig sets the lifetimes of the components' self-signed certificates. It lands in certConfig of CDI,
	// certificateRotateStrategy.selfSigned of KubeVirt, and selfSignConfiguration of NetworkAddonsConfig.
	// +kubebuilder:default={ca:{duration:"48h0m0s",renewBefore:"24h0m0s"},server:{duration:"24h0m0s",renewBefore:"12h0m0s"}}
	CertConfig v1beta1.CertConfig `json:"certConfig,omitzero"`

	// TLSSecurityProfile chooses the TLS versions and ciphers of every component; unset means Intermediate.
	// It lands in tlsSecurityProfile of SSP and NetworkAddonsConfig, config.tlsSecurityProfile of CDI,
	// and configuration.tlsConfiguration of KubeVirt.
	// +kubebuilder:validation:XValidation:rule="!has(self.type) || self.type != 'Custom' || has(self.custom)",message="is required when the type is Custom",fieldPath=".custom"
	// +kubebuilder:validation:XValidation:rule="!has(self.custom) || has(self.custom.minTLSVersion)",message="is required",fieldPath=".custom.minTLSVersion"
	// +kubebuilder:validation:XValidation:rule="self.?custom.?minTLSVersion.orValue('') != 'VersionTLS13' || size(self.custom.?ciphers.orValue([])) == 0",message="the ciphers of TLS 1.3 cannot be chosen",fieldPath=".custom.ciphers"
	// +kubebuilder:validation:XValidation:rule="self.?custom.?minTLSVersion.orValue('VersionTLS13') == 'VersionTLS13' || has(self.custom.ciphers) && ('ECDHE-RSA-AES128-GCM-SHA256' in self.custom.ciphers || 'ECDHE-ECDSA-AES128-GCM-SHA256' in self.custom.ciphers)",message="HTTP/2 needs ECDHE-RSA-AES128-GCM-SHA256 or ECDHE-ECDSA-AES128-GCM-SHA256",fieldPath=".custom.ciphers"
	TLSSecurityProfile *api.TLSSecurityProfile `json:"tlsSecurityProfile,omitempty"`
}

// Deployment says where the stack runs, which optional parts it has, and how it is removed.
type Deployment struct {
	// NodePlacements chooses the nodes that the pods may run on.
	NodePlacements *NodePlacements `json:"nodePlacements,omitempty"`

	// UninstallStrategy says whether virtual machines and DataVolumes hold up an uninstall, or are
	// deleted by it. KubeVirt and CDI get it, under the same name, only during an uninstall.
	// +kubebuilder:default=BlockUninstallIfWorkloadsExist
	UninstallStrategy api.UninstallStrategy `json:"uninstallStrategy,omitempty"`

	// LogVerbosityConfig sets how much KubeVirt and CDI log.
	LogVerbosityConfig *v1beta1.LogVerbosityConfig `json:"logVerbosityConfig,omitempty"`

	// ApplicationAwareConfig turns the application-aware quota on, and configures it. It lands in the AAQ resource.
	ApplicationAwareConfig *ApplicationAwareConfig `json:"applicationAwareConfig,omitempty"`

	// DeployVMConsoleProxy asks for the service that issues tokens for VNC consoles.
	// It lands in SSP's tokenGenerationService.enabled, but Keelson does not deploy that service.
	// +kubebuilder:default=false
	DeployVMConsoleProxy *bool `json:"deployVmConsoleProxy,omitempty"`

	// DeployNetworkResourcesInjector asks for a webhook that Keelson does not deploy. It is stored, and has no effect.
	// +kubebuilder:default=true
	DeployNetworkResourcesInjector *bool `json:"deployNetworkResourcesInjector,omitempty"`
}

// NodePlacements chooses the nodes that the pods may run on.
type NodePlacements struct {
	// Infra places the pods that run the stack itself. It lands in infra of KubeVirt and CDI,
	// templateValidator.placement of SSP, and placementConfiguration.infra of NetworkAddonsConfig.
	Infra *api.NodePlacement `json:"infra,omitempty"`

	// Workload places virtual machines and the pods that serve them. It lands in workloads of KubeVirt,
	// workload of CDI, and placementConfiguration.workloads of NetworkAddonsConfig.
	Workload *api.NodePlacement `json:"workload,omitempty"`
}

// ApplicationAwareConfig turns the application-aware quota on, and configures it.
type ApplicationAwareConfig struct {
	v1beta1.ApplicationAwareConfig `json:",inline"`

	// Enable creates the AAQ resource, where its operator is installed. Turning it off deletes that resource.
	// +kubebuilder:default=false
	Enable *bool `json:"enable,omitempty"`
}

// Observability limits what is monitored.
type Observability struct {
	// Workloads limits what is monitored of virtual machines.
	Workloads *WorkloadObservability `json:"workloads,omitempty"`

	// AllowedAlerts names the alerts to keep, or is [none].
	// +listType=atomic
	// +kubebuilder:validation:XValidation:rule="size(self) <= 1 || !('none' in self)",message="none must be alone in the list"
	AllowedAlerts []string `json:"allowedAlerts,omitempty"`

	// AllowedRecordingRules names the recording rules to keep, or is [none].
	// +listType=atomic
	// +kubebuilder:validation:XValidation:rule="size(self) <= 1 || !('none' in self)",message="none must be alone in the list"
	AllowedRecordingRules []string `json:"allowedRecordingRules,omitempty"`
}

// WorkloadObservability limits what is monitored of virtual machines.
type WorkloadObservability struct {
	// AllowedMetrics names the metrics to keep, or is [none].
	// +listType=atomic
	// +kubebuilder:validation:XValidation:rule="size(self) <= 1 || !('none' in self)",message="none must be alone in the list"
	AllowedMetrics []string `json:"allowedMetrics,omitempty"`
}
