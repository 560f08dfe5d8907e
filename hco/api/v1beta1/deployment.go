package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
)

// Placement places one group of pods.
type Placement struct {
	// NodePlacement chooses the nodes that the pods may run on.
	NodePlacement *api.NodePlacement `json:"nodePlacement,omitempty"`
}

// CertConfig sets the lifetimes of the components' self-signed certificates.
// +kubebuilder:validation:XValidation:rule="duration(self.ca.duration) >= duration(self.server.duration)",message="must be at least server.duration",fieldPath=".ca.duration"
type CertConfig struct {
	// CA applies to the signing certificates.
	// +kubebuilder:default={duration:"48h0m0s",renewBefore:"24h0m0s"}
	CA CACertConfig `json:"ca,omitzero"`

	// Server applies to the serving certificates.
	// +kubebuilder:default={duration:"24h0m0s",renewBefore:"12h0m0s"}
	Server ServerCertConfig `json:"server,omitzero"`
}

// CACertConfig is the lifetime of signing certificates.
// +kubebuilder:validation:XValidation:rule="duration(self.renewBefore) >= duration('10m')",message="must be at least 10m",fieldPath=".renewBefore"
// +kubebuilder:validation:XValidation:rule="duration(self.duration) >= duration(self.renewBefore)",message="must be at least renewBefore",fieldPath=".duration"
type CACertConfig struct {
	// Duration is how long a certificate is valid.
	// +kubebuilder:default="48h0m0s"
	Duration api.Duration `json:"duration,omitempty"`

	// RenewBefore is how long before its expiry a certificate is replaced.
	// +kubebuilder:default="24h0m0s"
	RenewBefore api.Duration `json:"renewBefore,omitempty"`
}

// ServerCertConfig is the lifetime of serving certificates.
// +kubebuilder:validation:XValidation:rule="duration(self.renewBefore) >= duration('10m')",message="must be at least 10m",fieldPath=".renewBefore"
// +kubebuilder:validation:XValidation:rule="duration(self.duration) >= duration(self.renewBefore)",message="must be at least renewBefore",fieldPath=".duration"
type ServerCertConfig struct {
	// Duration is how long a certificate is valid.
	// +kubebuilder:default="24h0m0s"
	Duration api.Duration `json:"duration,omitempty"`

	// RenewBefore is how long before its expiry a certificate is replaced.
	// +kubebuilder:default="12h0m0s"
	RenewBefore api.Duration `json:"renewBefore,omitempty"`
}

// LogVerbosityConfig sets how much the components log; higher is more.
type LogVerbosityConfig struct {
	// KubeVirt holds the levels of KubeVirt's programs; higher is more.
	// It lands in KubeVirt's configuration.developerConfiguration.logVerbosity.
	KubeVirt *KubeVirtLogVerbosity `json:"kubevirt,omitempty"`

	// CDI is the level of all CDI pods; higher is more. It lands in CDI's config.logVerbosity.
	CDI *int32 `json:"cdi,omitempty"`
}

// KubeVirtLogVerbosity holds the log levels of KubeVirt's programs.
type KubeVirtLogVerbosity struct {
	// VirtAPI is the level of virt-api.
	VirtAPI *int `json:"virtAPI,omitempty"`

	// VirtController is the level of virt-controller.
	VirtController *int `json:"virtController,omitempty"`

	// VirtHandler is the level of virt-handler.
	VirtHandler *int `json:"virtHandler,omitempty"`

	// VirtLauncher is the level of virt-launcher.
	VirtLauncher *int `json:"virtLauncher,omitempty"`

	// VirtOperator is the level of virt-operator.
	VirtOperator *int `json:"virtOperator,omitempty"`

	// VirtSynchronizationController is the level of virt-synchronization-controller.
	VirtSynchronizationController *int `json:"virtSynchronizationController,omitempty"`

	// NodeVerbosity gives a level, by node name, for the programs on that node.
	NodeVerbosity map[string]int `json:"nodeVerbosity,omitempty"`
}

// ResourceRequirements sets the CPU and memory that the pods of virtual machines and imports ask for.
// +kubebuilder:validation:XValidation:rule="!has(self.vmiCPUAllocationRatio) || self.vmiCPUAllocationRatio >= 1",message="vmiCPUAllocationRatio must be at least 1"
type ResourceRequirements struct {
	// StorageWorkloads are the requests and limits of the pods that import, clone and upload.
	// They land in CDI's config.podResourceRequirements.
	StorageWorkloads *corev1.ResourceRequirements `json:"storageWorkloads,omitempty"`

	// VMICPUAllocationRatio is how many virtual CPUs share one requested CPU: at 10, each asks for 100m.
	// It lands in KubeVirt's configuration.developerConfiguration.cpuAllocationRatio.
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=1
	VMICPUAllocationRatio *int `json:"vmiCPUAllocationRatio,omitempty"`

	// AutoCPULimitNamespaceLabelSelector picks the namespaces whose virtual machines get a CPU limit
	// without asking. It lands in KubeVirt's configuration.autoCPULimitNamespaceLabelSelector.
	AutoCPULimitNamespaceLabelSelector *metav1.LabelSelector `json:"autoCPULimitNamespaceLabelSelector,omitempty"`
}

// ApplicationAwareConfig configures the application-aware quota operator.
type ApplicationAwareConfig struct {
	// VMICalcConfigName says how a virtual machine is counted against a quota.
	// +kubebuilder:default=DedicatedVirtualResources
	// +kubebuilder:validation:Enum=VmiPodUsage;VirtualResources;DedicatedVirtualResources;IgnoreVmiCalculator;GuestEffectiveResources
	VMICalcConfigName string `json:"vmiCalcConfigName,omitempty"`

	// NamespaceSelector picks the namespaces in which quotas are enforced.
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`

	// AllowApplicationAwareClusterResourceQuota allows quotas that span namespaces.
	// +kubebuilder:default=false
	AllowApplicationAwareClusterResourceQuota *bool `json:"allowApplicationAwareClusterResourceQuota,omitempty"`
}
