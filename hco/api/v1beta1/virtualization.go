package v1beta1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
)

// LiveMigrationConfig limits and tunes live migrations.
type LiveMigrationConfig struct {
	// ParallelMigrationsPerCluster is how many migrations may run at once.
	// +kubebuilder:default=5
	ParallelMigrationsPerCluster *int32 `json:"parallelMigrationsPerCluster,omitempty"`

	// ParallelOutboundMigrationsPerNode is how many migrations may leave one node at once.
	// +kubebuilder:default=2
	ParallelOutboundMigrationsPerNode *int32 `json:"parallelOutboundMigrationsPerNode,omitempty"`

	// BandwidthPerMigration caps each migration, in bytes per second, such as 64Mi. Unset means no cap.
	// +kubebuilder:validation:Pattern=`^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`
	BandwidthPerMigration string `json:"bandwidthPerMigration,omitempty"`

	// CompletionTimeoutPerGiB is how many seconds a migration may take for each GiB that it has to move.
	// After that it is cancelled, or goes over to post-copy if that is allowed.
	// +kubebuilder:default=150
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
	AllowWorkloadDisruption *bool `json:"allowWorkloadDisruption,omitempty"`
}

// WorkloadUpdateStrategy says how running virtual machines are moved to a new KubeVirt version.
type WorkloadUpdateStrategy struct {
	// WorkloadUpdateMethods are the allowed ways, LiveMigrate and Evict; the gentler is preferred.
	// An empty list leaves running virtual machines alone.
	// +required
	// +listType=atomic
	// +kubebuilder:default={"LiveMigrate"}
	WorkloadUpdateMethods []string `json:"workloadUpdateMethods,omitzero"`

	// BatchEvictionSize is how many virtual machines are evicted in one batch.
	// +kubebuilder:default=10
	BatchEvictionSize *int `json:"batchEvictionSize,omitempty"`

	// BatchEvictionInterval is the pause between two batches.
	// +kubebuilder:default="1m0s"
	BatchEvictionInterval api.Duration `json:"batchEvictionInterval,omitempty"`
}

// LiveUpdateConfiguration caps the CPU and memory that can be added to a running virtual machine.
type LiveUpdateConfiguration struct {
	// MaxCPUSockets is the most CPU sockets that a virtual machine can grow to.
	MaxCPUSockets *int32 `json:"maxCpuSockets,omitempty"`

	// MaxGuest is the most memory that a virtual machine can grow to.
	MaxGuest *resource.Quantity `json:"maxGuest,omitempty"`

	// MaxHotplugRatio is the factor by which a virtual machine can grow, where no other cap is set.
	MaxHotplugRatio *int32 `json:"maxHotplugRatio,omitempty"`
}

// VirtualMachineOptions sets defaults for all virtual machines.
type VirtualMachineOptions struct {
	// DisableFreePageReporting stops guests from handing unused memory back to their node.
	// +kubebuilder:default=false
	DisableFreePageReporting *bool `json:"disableFreePageReporting,omitempty"`

	// DisableSerialConsoleLog keeps a guest's serial console out of its pod's log, unless the
	// virtual machine asks for it.
	// +kubebuilder:default=false
	DisableSerialConsoleLog *bool `json:"disableSerialConsoleLog,omitempty"`
}

// ObsoleteCPUs lists CPU models that nodes should not offer.
type ObsoleteCPUs struct {
	// CPUModels are added to a built-in list. Both land in KubeVirt's configuration.obsoleteCPUModels.
	// +listType=set
	CPUModels []string `json:"cpuModels,omitempty"`

	// MinCPUModel is obsolete, and has no effect.
	MinCPUModel string `json:"minCPUModel,omitempty"`
}

// HigherWorkloadDensity fits more virtual machines on a node by overcommitting its memory.
type HigherWorkloadDensity struct {
	// MemoryOvercommitPercentage is a guest's memory as a percentage of what its pod requests; 100 is
	// no overcommit. It lands in KubeVirt's configuration.developerConfiguration.memoryOvercommit.
	// +kubebuilder:default=100
	// +kubebuilder:validation:Minimum=10
	MemoryOvercommitPercentage *int `json:"memoryOvercommitPercentage,omitempty"`
}

// KSMConfiguration picks the nodes on which identical memory pages are merged.
type KSMConfiguration struct {
	// NodeLabelSelector picks the nodes. An empty selector picks all, and an unset one picks none.
	NodeLabelSelector *metav1.LabelSelector `json:"nodeLabelSelector,omitempty"`
}

// Hypervisor names a hypervisor.
type Hypervisor struct {
	// Name is kvm, or hyperv-direct for Microsoft's hypervisor.
	// +kubebuilder:validation:Enum=kvm;hyperv-direct
	Name string `json:"name,omitempty"`
}

// InstancetypeConfig says how virtual machines hold on to instance types and preferences.
type InstancetypeConfig struct {
	// ReferencePolicy is reference to keep pointing to them, expand to copy their settings into
	// new virtual machines, or expandAll to copy them into existing ones too.
	// +nullable
	// +kubebuilder:validation:Enum=reference;expand;expandAll
	ReferencePolicy string `json:"referencePolicy,omitempty"`
}

// CommonInstancetypesDeployment controls the stock instance types and preferences.
type CommonInstancetypesDeployment struct {
	// Enabled says whether KubeVirt installs them. When it is unset, KubeVirt does.
	// +nullable
	Enabled *bool `json:"enabled,omitempty"`
}
