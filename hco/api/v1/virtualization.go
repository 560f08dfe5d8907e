package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/hco/api/v1beta1"
)

// Virtualization configures virtual machines and the nodes that run them.
// +kubebuilder:validation:XValidation:rule="!has(self.vmiCPUAllocationRatio) || self.vmiCPUAllocationRatio >= 1",message="vmiCPUAllocationRatio must be at least 1"
type Virtualization struct {
	// LiveMigrationConfig limits and tunes live migrations. It lands in KubeVirt's configuration.migrations.
	// +kubebuilder:default={allowAutoConverge:false,allowPostCopy:false,allowWorkloadDisruption:false,completionTimeoutPerGiB:20,parallelMigrationsPerCluster:5,parallelOutboundMigrationsPerNode:1,progressTimeout:150}
	LiveMigrationConfig LiveMigrationConfig `json:"liveMigrationConfig,omitzero"`

	// WorkloadUpdateStrategy says how running virtual machines are moved to a new KubeVirt version.
	// It lands in KubeVirt's workloadUpdateStrategy.
	// +kubebuilder:default={batchEvictionInterval:"1m0s",batchEvictionSize:10,workloadUpdateMethods:{"LiveMigrate"}}
	WorkloadUpdateStrategy v1beta1.WorkloadUpdateStrategy `json:"workloadUpdateStrategy,omitzero"`

	// EvictionStrategy says what a node drain does to a virtual machine that has no strategy of its own:
	// None stops it, LiveMigrate moves it or blocks the drain, LiveMigrateIfPossible moves or else stops it,
	// and External leaves it to another controller. It lands in KubeVirt's configuration.evictionStrategy.
	// +kubebuilder:validation:Enum=None;LiveMigrate;LiveMigrateIfPossible;External
	EvictionStrategy string `json:"evictionStrategy,omitempty"`

	// LiveUpdateConfiguration caps the CPU and memory that can be added to a running virtual machine.
	// It lands in KubeVirt's configuration.liveUpdateConfiguration.
	LiveUpdateConfiguration *v1beta1.LiveUpdateConfiguration `json:"liveUpdateConfiguration,omitempty"`

	// VirtualMachineOptions sets defaults for all virtual machines.
	// It lands in KubeVirt's configuration.virtualMachineOptions.
	// +kubebuilder:default={disableFreePageReporting:false,disableSerialConsoleLog:false}
	VirtualMachineOptions *VirtualMachineOptions `json:"virtualMachineOptions,omitempty"`

	// VMICPUAllocationRatio is how many virtual CPUs share one requested CPU: at 10, each asks for 100m.
	// It lands in KubeVirt's configuration.developerConfiguration.cpuAllocationRatio.
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=1
	VMICPUAllocationRatio *int `json:"vmiCPUAllocationRatio,omitempty"`

	// AutoCPULimitNamespaceLabelSelector picks the namespaces whose virtual machines get a CPU limit
	// without asking. It lands in KubeVirt's configuration.autoCPULimitNamespaceLabelSelector.
	AutoCPULimitNamespaceLabelSelector *metav1.LabelSelector `json:"autoCPULimitNamespaceLabelSelector,omitempty"`

	// ObsoleteCPUModels are added to a built-in list. Both land in KubeVirt's configuration.obsoleteCPUModels.
	// +listType=set
	ObsoleteCPUModels []string `json:"obsoleteCPUModels,omitempty"`

	// HigherWorkloadDensity fits more virtual machines on a node by overcommitting its memory.
	// +kubebuilder:default={memoryOvercommitPercentage:100}
	HigherWorkloadDensity *v1beta1.HigherWorkloadDensity `json:"higherWorkloadDensity,omitempty"`

	// KSMConfiguration picks the nodes on which identical memory pages are merged.
	// It lands in KubeVirt's configuration.ksmConfiguration.
	KSMConfiguration *v1beta1.KSMConfiguration `json:"ksmConfiguration,omitempty"`

	// Hypervisors names the hypervisor to use in place of KVM. It lands in KubeVirt's
	// configuration.hypervisors, and turns on its gate ConfigurableHypervisor.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1
	Hypervisors []v1beta1.Hypervisor `json:"hypervisors,omitempty"`

	// PermittedHostDevices are the devices that may be passed through to virtual machines.
	// Those not disabled land in KubeVirt's configuration.permittedHostDevices.
	PermittedHostDevices *v1beta1.PermittedHostDevices `json:"permittedHostDevices,omitempty"`

	// MediatedDevicesConfiguration says which mediated devices, such as virtual GPUs, to create on the nodes.
	// It lands in KubeVirt's configuration.mediatedDevicesConfiguration.
	MediatedDevicesConfiguration *MediatedDevicesConfiguration `json:"mediatedDevicesConfiguration,omitempty"`

	// ChangedBlockTrackingLabelSelectors picks the virtual machines whose disk changes are tracked for
	// incremental backups. It lands in KubeVirt's configuration.changedBlockTrackingLabelSelectors.
	ChangedBlockTrackingLabelSelectors *v1beta1.ChangedBlockTrackingSelectors `json:"changedBlockTrackingLabelSelectors,omitempty"`

	// TuningPolicy sets the rate limits of KubeVirt's API clients. With annotation, they are the qps and burst
	// in the annotation hco.kubevirt.io/tuningPolicy; highBurst is a deprecated preset. They land in the
	// restClient settings under KubeVirt's configuration.
	// +kubebuilder:validation:Enum=annotation;highBurst
	TuningPolicy string `json:"tuningPolicy,omitempty"`

	// RoleAggregationStrategy is AggregateToDefault to add KubeVirt's permissions to the admin, edit and view
	// roles, or Manual to leave that to you. It lands in KubeVirt's configuration.roleAggregationStrategy.
	// +kubebuilder:validation:Enum=AggregateToDefault;Manual
	RoleAggregationStrategy string `json:"roleAggregationStrategy,omitempty"`
}

// LiveMigrationConfig limits and tunes live migrations. Two of its defaults differ from those of v1beta1.
type LiveMigrationConfig struct {
	// ParallelMigrationsPerCluster is how many migrations may run at once.
	// +kubebuilder:default=5
	ParallelMigrationsPerCluster *int32 `json:"parallelMigrationsPerCluster,omitempty"`

	// ParallelOutboundMigrationsPerNode is how many migrations may leave one node at once.
	// +kubebuilder:default=1
	ParallelOutboundMigrationsPerNode *int32 `json:"parallelOutboundMigrationsPerNode,omitempty"`

	// BandwidthPerMigration caps each migration, in bytes per second, such as 64Mi. Unset means no cap.
	// +kubebuilder:validation:Pattern=`^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`
	BandwidthPerMigration string `json:"bandwidthPerMigration,omitempty"`

	// CompletionTimeoutPerGiB is how many seconds a migration may take for each GiB that it has to move.
	// After that it is cancelled, or goes over to post-copy if that is allowed.
	// +kubebuilder:default=20
	CompletionTimeoutPerGiB *int64 `json:"completionTimeoutPerGiB,omitempty"`

	// ProgressTimeout is how many seconds a migration may make no headway before it is cancelled.
	// +kubebuilder:default=150
	ProgressTimeout *int64 `json:"progressTimeout,omitempty"`

	// Network names a NetworkAttachmentDefinition to migrate over, in place of the pod network.
	Network string `json:"network,omitempty"`

	// AllowAutoConverge lets KubeVirt slow a busy guest down so that its migration can finish.
	// +kubebuilder:default=false
	AllowAutoConverge *bool `json:"allowAutoConverge,omitempty"`

	// AllowPostCopy lets a guest resume on the new node before all of its memory has arrived.
	// A network failure at that point crashes the guest.
	// +kubebuilder:default=false
	AllowPostCopy *bool `json:"allowPostCopy,omitempty"`

	// AllowWorkloadDisruption lets KubeVirt pause a guest, or go over to post-copy, when its migration would time out.
	// allowPostCopy implies it.
	// +kubebuilder:default=false
	AllowWorkloadDisruption *bool `json:"allowWorkloadDisruption,omitempty"`
}

// VirtualMachineOptions sets defaults for all virtual machines.
type VirtualMachineOptions struct {
	v1beta1.VirtualMachineOptions `json:",inline"`

	// DefaultCPUModel is the CPU model of virtual machines that name none.
	// It lands in KubeVirt's configuration.cpuModel.
	DefaultCPUModel string `json:"defaultCPUModel,omitempty"`

	// DefaultRuntimeClass is the RuntimeClass of the pods that run virtual machines.
	// It lands in KubeVirt's configuration.defaultRuntimeClass.
	DefaultRuntimeClass string `json:"defaultRuntimeClass,omitempty"`
}

// MediatedDevicesConfiguration says which mediated devices to create on the nodes.
type MediatedDevicesConfiguration struct {
	// Enabled, when false, stops KubeVirt from creating and removing mediated devices, so that another operator can.
	Enabled *bool `json:"enabled,omitempty"`

	// MediatedDeviceTypes are the types to create on any node that supports them.
	// +listType=atomic
	MediatedDeviceTypes []string `json:"mediatedDeviceTypes,omitempty"`

	// NodeMediatedDeviceTypes gives certain nodes other types.
	// +listType=atomic
	NodeMediatedDeviceTypes []NodeMediatedDeviceTypes `json:"nodeMediatedDeviceTypes,omitempty"`
}

// NodeMediatedDeviceTypes says which mediated devices to create on certain nodes.
type NodeMediatedDeviceTypes struct {
	// NodeSelector picks the nodes that carry all of these labels.
	// +required
	NodeSelector map[string]string `json:"nodeSelector"`

	// MediatedDeviceTypes are the types to create on those nodes.
	// +listType=atomic
	MediatedDeviceTypes []string `json:"mediatedDeviceTypes,omitempty"`
}
