package v1beta1

// FeatureGates turns optional features on and off.
type FeatureGates struct {
	// AlignCPUs adds a CPU where needed, so that a virtual machine with an isolated emulator thread
	// takes an even number of them. It turns on KubeVirt's gate AlignCPUs.
	// +kubebuilder:default=false
	AlignCPUs *bool `json:"alignCPUs,omitempty"`

	// ContainerPathVolumes lets a virtual machine mount paths from its own pod.
	// It turns on KubeVirt's gate ContainerPathVolumes.
	// +kubebuilder:default=false
	ContainerPathVolumes *bool `json:"containerPathVolumes,omitempty"`

	// DecentralizedLiveMigration allows live migration between namespaces and clusters.
	// It turns on KubeVirt's gate DecentralizedLiveMigration.
	// +kubebuilder:default=true
	DecentralizedLiveMigration *bool `json:"decentralizedLiveMigration,omitempty"`

	// DeclarativeHotplugVolumes plugs volumes in when they are added to a virtual machine's spec.
	// It turns on KubeVirt's gate DeclarativeHotplugVolumes in place of HotplugVolumes.
	// +kubebuilder:default=false
	DeclarativeHotplugVolumes *bool `json:"declarativeHotplugVolumes,omitempty"`

	// DeployKubeSecondaryDNS runs a name server for the addresses of virtual machines on secondary networks.
	// It adds kubeSecondaryDNS to the NetworkAddonsConfig.
	// +kubebuilder:default=false
	DeployKubeSecondaryDNS *bool `json:"deployKubeSecondaryDNS,omitempty"`

	// DisableMDevConfiguration stops KubeVirt from creating and removing mediated devices,
	// so that another operator can.
	// +kubebuilder:default=false
	DisableMDevConfiguration *bool `json:"disableMDevConfiguration,omitempty"`

	// DownwardMetrics lets guests read some metrics of their host. It turns on KubeVirt's gate DownwardMetrics.
	// +kubebuilder:default=false
	DownwardMetrics *bool `json:"downwardMetrics,omitempty"`

	// EnableMultiArchBootImageImport imports golden images for each CPU architecture in the cluster.
	// It lands in SSP's enableMultipleArchitectures.
	// +kubebuilder:default=false
	EnableMultiArchBootImageImport *bool `json:"enableMultiArchBootImageImport,omitempty"`

	// IncrementalBackup allows backups of only the blocks that changed.
	// It turns on KubeVirt's gates IncrementalBackup and UtilityVolumes.
	// +kubebuilder:default=false
	IncrementalBackup *bool `json:"incrementalBackup,omitempty"`

	// ObjectGraph lets clients list the objects that a virtual machine depends on.
	// It turns on KubeVirt's gate ObjectGraph.
	// +kubebuilder:default=false
	ObjectGraph *bool `json:"objectGraph,omitempty"`

	// PersistentReservation lets guests make SCSI persistent reservations on shared disks.
	// It turns on KubeVirt's gate PersistentReservation.
	// +kubebuilder:default=false
	PersistentReservation *bool `json:"persistentReservation,omitempty"`

	// VideoConfig lets a virtual machine choose its video device. It turns on KubeVirt's gate VideoConfig.
	// +kubebuilder:default=true
	VideoConfig *bool `json:"videoConfig,omitempty"`

	// AutoResourceLimits is obsolete, and has no effect.
	AutoResourceLimits *bool `json:"autoResourceLimits,omitempty"`

	// DeployKubeVirtIPAMController is obsolete, and has no effect.
	DeployKubeVirtIPAMController *bool `json:"deployKubevirtIpamController,omitempty"`

	// DeployTektonTaskResources is obsolete, and has no effect.
	DeployTektonTaskResources *bool `json:"deployTektonTaskResources,omitempty"`

	// DeployVMConsoleProxy has no effect here: it has moved to spec.deployVmConsoleProxy.
	DeployVMConsoleProxy *bool `json:"deployVmConsoleProxy,omitempty"`

	// EnableApplicationAwareQuota has no effect here: it has moved to spec.enableApplicationAwareQuota.
	EnableApplicationAwareQuota *bool `json:"enableApplicationAwareQuota,omitempty"`

	// EnableCommonBootImageImport has no effect here: it has moved to spec.enableCommonBootImageImport.
	EnableCommonBootImageImport *bool `json:"enableCommonBootImageImport,omitempty"`

	// EnableManagedTenantQuota is obsolete, and has no effect.
	EnableManagedTenantQuota *bool `json:"enableManagedTenantQuota,omitempty"`

	// NonRoot is obsolete, and has no effect.
	NonRoot *bool `json:"nonRoot,omitempty"`

	// PrimaryUserDefinedNetworkBinding is obsolete, and has no effect.
	PrimaryUserDefinedNetworkBinding *bool `json:"primaryUserDefinedNetworkBinding,omitempty"`

	// WithHostPassthroughCPU is obsolete, and has no effect.
	WithHostPassthroughCPU *bool `json:"withHostPassthroughCPU,omitempty"`
}
