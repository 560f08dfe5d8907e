package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
)

// HyperConverged describes a whole virtualization stack. From it the operator derives the resources
// of the components: SSP, CDI and the others that are installed, such as KubeVirt.
// It must be named kubevirt-hyperconverged, and be in the operator's namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:metadata:annotations={"argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:resource:path=hyperconvergeds,shortName=hco;hcos,categories=all
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'kubevirt-hyperconverged'",message="a HyperConverged must be named kubevirt-hyperconverged"
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name=Available,type=string,JSONPath=`.status.conditions[?(@.type=="Available")].status`
// +kubebuilder:printcolumn:name=Progressing,type=string,JSONPath=`.status.conditions[?(@.type=="Progressing")].status`
// +kubebuilder:printcolumn:name=Degraded,type=string,JSONPath=`.status.conditions[?(@.type=="Degraded")].status`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.versions[?(@.name=="operator")].version`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type HyperConverged struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the wanted stack; an empty one gives a working default. Each field says where it
	// lands, as a path under the spec of a component's resource.
	// +kubebuilder:default={certConfig:{ca:{duration:"48h0m0s",renewBefore:"24h0m0s"},server:{duration:"24h0m0s",renewBefore:"12h0m0s"}},deployVmConsoleProxy:false,enableApplicationAwareQuota:false,enableCommonBootImageImport:true,featureGates:{containerPathVolumes:false,decentralizedLiveMigration:true,declarativeHotplugVolumes:false,deployKubeSecondaryDNS:false,disableMDevConfiguration:false,downwardMetrics:false,enableMultiArchBootImageImport:false,incrementalBackup:false,objectGraph:false,persistentReservation:false,videoConfig:true},liveMigrationConfig:{allowAutoConverge:false,allowPostCopy:false,completionTimeoutPerGiB:150,parallelMigrationsPerCluster:5,parallelOutboundMigrationsPerNode:2,progressTimeout:150},resourceRequirements:{vmiCPUAllocationRatio:10},uninstallStrategy:"BlockUninstallIfWorkloadsExist",virtualMachineOptions:{disableFreePageReporting:false,disableSerialConsoleLog:false}}
	Spec HyperConvergedSpec `json:"spec,omitzero"`

	// Status is the health of the stack. Its default keeps Helm and Flux waiting for the first report.
	// +kubebuilder:default={"observedGeneration":-1}
	Status HyperConvergedStatus `json:"status,omitzero"`
}

// HyperConvergedList is a list of HyperConverged resources.
//
// +kubebuilder:object:root=true
type HyperConvergedList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []HyperConverged `json:"items"`
}

// HyperConvergedSpec is the wanted stack.
type HyperConvergedSpec struct {
	// Settings for several components.

	// Infra places the pods that run the stack itself. It lands in infra of KubeVirt and CDI,
	// templateValidator.placement of SSP, and placementConfiguration.infra of NetworkAddonsConfig.
	Infra Placement `json:"infra,omitzero"`

	// Workloads places virtual machines and the pods that serve them. It lands in workloads of KubeVirt,
	// workload of CDI, and placementConfiguration.workloads of NetworkAddonsConfig.
	Workloads Placement `json:"workloads,omitzero"`

	// UninstallStrategy says whether virtual machines and DataVolumes hold up an uninstall, or are
	// deleted by it. KubeVirt and CDI get it, under the same name, only during an uninstall.
	// +kubebuilder:default=BlockUninstallIfWorkloadsExist
	UninstallStrategy api.UninstallStrategy `json:"uninstallStrategy,omitempty"`

	// CertConfig sets the lifetimes of the components' self-signed certificates. It lands in certConfig of CDI,
	// certificateRotateStrategy.selfSigned of KubeVirt, and selfSignConfiguration of NetworkAddonsConfig.
	// +kubebuilder:default={ca:{duration:"48h0m0s",renewBefore:"24h0m0s"},server:{duration:"24h0m0s",renewBefore:"12h0m0s"}}
	CertConfig CertConfig `json:"certConfig,omitzero"`

	// TLSSecurityProfile chooses the TLS versions and ciphers of every component; unset means Intermediate.
	// It lands in tlsSecurityProfile of SSP and NetworkAddonsConfig, config.tlsSecurityProfile of CDI,
	// and configuration.tlsConfiguration of KubeVirt.
	// +kubebuilder:validation:XValidation:rule="!has(self.type) || self.type != 'Custom' || has(self.custom)",message="is required when the type is Custom",fieldPath=".custom"
	// +kubebuilder:validation:XValidation:rule="!has(self.custom) || has(self.custom.minTLSVersion)",message="is required",fieldPath=".custom.minTLSVersion"
	// +kubebuilder:validation:XValidation:rule="self.?custom.?minTLSVersion.orValue('') != 'VersionTLS13' || size(self.custom.?ciphers.orValue([])) == 0",message="the ciphers of TLS 1.3 cannot be chosen",fieldPath=".custom.ciphers"
	// +kubebuilder:validation:XValidation:rule="self.?custom.?minTLSVersion.orValue('VersionTLS13') == 'VersionTLS13' || has(self.custom.ciphers) && ('ECDHE-RSA-AES128-GCM-SHA256' in self.custom.ciphers || 'ECDHE-ECDSA-AES128-GCM-SHA256' in self.custom.ciphers)",message="HTTP/2 needs ECDHE-RSA-AES128-GCM-SHA256 or ECDHE-ECDSA-AES128-GCM-SHA256",fieldPath=".custom.ciphers"
	TLSSecurityProfile *api.TLSSecurityProfile `json:"tlsSecurityProfile,omitempty"`

	// LogVerbosityConfig sets how much KubeVirt and CDI log.
	LogVerbosityConfig *LogVerbosityConfig `json:"logVerbosityConfig,omitempty"`

	// ResourceRequirements sets the CPU and memory that the pods of virtual machines and imports ask for.
	// +kubebuilder:default={vmiCPUAllocationRatio:10}
	ResourceRequirements *ResourceRequirements `json:"resourceRequirements,omitempty"`

	// FeatureGates turns optional features on and off.
	// +kubebuilder:default={containerPathVolumes:false,decentralizedLiveMigration:true,declarativeHotplugVolumes:false,deployKubeSecondaryDNS:false,disableMDevConfiguration:false,downwardMetrics:false,enableMultiArchBootImageImport:false,incrementalBackup:false,objectGraph:false,persistentReservation:false,videoConfig:true}
	FeatureGates FeatureGates `json:"featureGates,omitzero"`

	// Overrides sets anything in a component's spec, also what has no field here. It has the last word.
	Overrides *Overrides `json:"overrides,omitempty"`

	// Golden images and templates.

	// EnableCommonBootImageImport adds the built-in golden images to SSP's commonTemplates.dataImportCronTemplates.
	// +kubebuilder:default=true
	EnableCommonBootImageImport *bool `json:"enableCommonBootImageImport,omitempty"`

	// CommonBootImageNamespace is where the built-in golden images are imported, in place of
	// kubevirt-os-images. It does not move one that dataImportCronTemplates overrides.
	CommonBootImageNamespace string `json:"commonBootImageNamespace,omitempty"`

	// CommonBootImageMirror is the registry that the built-in golden images are imported from, in place of quay.io.
	// It also covers one that dataImportCronTemplates overrides, unless that entry has another URL.
	CommonBootImageMirror *ImageMirror `json:"commonBootImageMirror,omitempty"`

	// DataImportCronTemplates adds golden images to SSP's commonTemplates.dataImportCronTemplates.
	// An entry named like a built-in image overrides it.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:XValidation:rule="self.?metadata.?annotations[?'dataimportcrontemplate.kubevirt.io/enable'].orValue('true') in ['true', 'True', 'TRUE', 'false', 'False', 'FALSE']",message="dataimportcrontemplate.kubevirt.io/enable must be true or false",fieldPath=".metadata.annotations"
	// +kubebuilder:validation:items:XValidation:rule="has(self.spec) || self.?metadata.?annotations[?'dataimportcrontemplate.kubevirt.io/enable'].orValue('true') in ['false', 'False', 'FALSE']",message="a template that is enabled needs a spec",fieldPath=".spec"
	DataImportCronTemplates []DataImportCronTemplate `json:"dataImportCronTemplates,omitempty"`

	// CommonTemplatesNamespace is where the virtual machine templates go; unset means openshift.
	// It lands in SSP's commonTemplates.namespace.
	CommonTemplatesNamespace string `json:"commonTemplatesNamespace,omitempty"`

	// DeployVMConsoleProxy asks for the service that issues tokens for VNC consoles.
	// It lands in SSP's tokenGenerationService.enabled, but Keelson does not deploy that service.
	// +kubebuilder:default=false
	DeployVMConsoleProxy *bool `json:"deployVmConsoleProxy,omitempty"`

	// InstancetypeConfig says how virtual machines hold on to instance types and preferences.
	// It lands in KubeVirt's configuration.instancetype.
	InstancetypeConfig *InstancetypeConfig `json:"instancetypeConfig,omitempty"`

	// CommonInstancetypesDeployment controls the stock instance types and preferences. Its key does start
	// with a capital. It lands in KubeVirt's configuration.commonInstancetypesDeployment.
	CommonInstancetypesDeployment *CommonInstancetypesDeployment `json:"CommonInstancetypesDeployment,omitempty"`

	// Storage.

	// ScratchSpaceStorageClass is the storage class of the temporary volumes that imports need.
	// It lands in CDI's config.scratchSpaceStorageClass.
	ScratchSpaceStorageClass string `json:"scratchSpaceStorageClass,omitempty"`

	// FilesystemOverhead is the share of a filesystem volume that is kept free of the disk image.
	// It lands in CDI's config.filesystemOverhead.
	FilesystemOverhead *cdiv1.FilesystemOverhead `json:"filesystemOverhead,omitempty"`

	// StorageImport tunes how CDI imports from registries.
	StorageImport *StorageImport `json:"storageImport,omitempty"`

	// VMStateStorageClass is the storage class of the volumes that keep TPM and EFI state.
	// It lands in KubeVirt's configuration.vmStateStorageClass.
	VMStateStorageClass string `json:"vmStateStorageClass,omitempty"`

	// ChangedBlockTrackingLabelSelectors picks the virtual machines whose disk changes are tracked for
	// incremental backups. It lands in KubeVirt's configuration.changedBlockTrackingLabelSelectors.
	ChangedBlockTrackingLabelSelectors *ChangedBlockTrackingSelectors `json:"changedBlockTrackingLabelSelectors,omitempty"`

	// Virtualization.

	// LiveMigrationConfig limits and tunes live migrations. It lands in KubeVirt's configuration.migrations.
	// +kubebuilder:default={allowAutoConverge:false,allowPostCopy:false,completionTimeoutPerGiB:150,parallelMigrationsPerCluster:5,parallelOutboundMigrationsPerNode:2,progressTimeout:150}
	LiveMigrationConfig LiveMigrationConfig `json:"liveMigrationConfig,omitzero"`

	// WorkloadUpdateStrategy says how running virtual machines are moved to a new KubeVirt version.
	// It lands in KubeVirt's workloadUpdateStrategy.
	// +kubebuilder:default={batchEvictionInterval:"1m0s",batchEvictionSize:10,workloadUpdateMethods:{"LiveMigrate"}}
	WorkloadUpdateStrategy WorkloadUpdateStrategy `json:"workloadUpdateStrategy,omitzero"`

	// EvictionStrategy says what a node drain does to a virtual machine that has no strategy of its own:
	// None stops it, LiveMigrate moves it or blocks the drain, LiveMigrateIfPossible moves or else stops it,
	// and External leaves it to another controller. It lands in KubeVirt's configuration.evictionStrategy.
	// +kubebuilder:validation:Enum=None;LiveMigrate;LiveMigrateIfPossible;External
	EvictionStrategy string `json:"evictionStrategy,omitempty"`

	// LiveUpdateConfiguration caps the CPU and memory that can be added to a running virtual machine.
	// It lands in KubeVirt's configuration.liveUpdateConfiguration.
	LiveUpdateConfiguration *LiveUpdateConfiguration `json:"liveUpdateConfiguration,omitempty"`

	// VirtualMachineOptions sets defaults for all virtual machines.
	// It lands in KubeVirt's configuration.virtualMachineOptions.
	// +kubebuilder:default={disableFreePageReporting:false,disableSerialConsoleLog:false}
	VirtualMachineOptions *VirtualMachineOptions `json:"virtualMachineOptions,omitempty"`

	// DefaultCPUModel is the CPU model of virtual machines that name none.
	// It lands in KubeVirt's configuration.cpuModel.
	DefaultCPUModel string `json:"defaultCPUModel,omitempty"`

	// DefaultRuntimeClass is the RuntimeClass of the pods that run virtual machines.
	// It lands in KubeVirt's configuration.defaultRuntimeClass.
	DefaultRuntimeClass string `json:"defaultRuntimeClass,omitempty"`

	// ObsoleteCPUs lists CPU models that nodes should not offer.
	ObsoleteCPUs *ObsoleteCPUs `json:"obsoleteCPUs,omitempty"`

	// HigherWorkloadDensity fits more virtual machines on a node by overcommitting its memory.
	// +kubebuilder:default={memoryOvercommitPercentage:100}
	HigherWorkloadDensity *HigherWorkloadDensity `json:"higherWorkloadDensity,omitempty"`

	// KSMConfiguration picks the nodes on which identical memory pages are merged.
	// It lands in KubeVirt's configuration.ksmConfiguration.
	KSMConfiguration *KSMConfiguration `json:"ksmConfiguration,omitempty"`

	// Hypervisors names the hypervisor to use in place of KVM. It lands in KubeVirt's
	// configuration.hypervisors, and turns on its gate ConfigurableHypervisor.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1
	Hypervisors []Hypervisor `json:"hypervisors,omitempty"`

	// PermittedHostDevices are the devices that may be passed through to virtual machines.
	// Those not disabled land in KubeVirt's configuration.permittedHostDevices.
	PermittedHostDevices *PermittedHostDevices `json:"permittedHostDevices,omitempty"`

	// MediatedDevicesConfiguration says which mediated devices, such as virtual GPUs, to create on the nodes.
	// It lands in KubeVirt's configuration.mediatedDevicesConfiguration.
	MediatedDevicesConfiguration *MediatedDevicesConfiguration `json:"mediatedDevicesConfiguration,omitempty"`

	// TuningPolicy sets the rate limits of KubeVirt's API clients. With annotation, they are the qps and burst
	// in the annotation hco.kubevirt.io/tuningPolicy; highBurst is a deprecated preset. They land in the
	// restClient settings under KubeVirt's configuration.
	// +kubebuilder:validation:Enum=annotation;highBurst
	TuningPolicy string `json:"tuningPolicy,omitempty"`

	// RoleAggregationStrategy is AggregateToDefault to add KubeVirt's permissions to the admin, edit and view
	// roles, or Manual to leave that to you. It lands in KubeVirt's configuration.roleAggregationStrategy.
	// +kubebuilder:validation:Enum=AggregateToDefault;Manual
	RoleAggregationStrategy string `json:"roleAggregationStrategy,omitempty"`

	// Networking.

	// NetworkBinding registers plugins, by name, that connect virtual machines to networks.
	// It lands in KubeVirt's configuration.network.binding.
	NetworkBinding map[string]NetworkBinding `json:"networkBinding,omitempty"`

	// KubeMacPoolConfiguration is the range of MAC addresses for virtual machines.
	// It lands in NetworkAddonsConfig's kubeMacPool.
	KubeMacPoolConfiguration *KubeMacPoolConfiguration `json:"kubeMacPoolConfiguration,omitempty"`

	// KubeSecondaryDNSNameServerIP is the IPv4 address under which the name server for secondary networks
	// is reached. It lands in NetworkAddonsConfig's kubeSecondaryDNS.nameServerIP.
	KubeSecondaryDNSNameServerIP string `json:"kubeSecondaryDNSNameServerIP,omitempty"`

	// Quotas.

	// EnableApplicationAwareQuota creates the AAQ resource, where its operator is installed.
	// Turning it off deletes that resource.
	// +kubebuilder:default=false
	EnableApplicationAwareQuota *bool `json:"enableApplicationAwareQuota,omitempty"`

	// ApplicationAwareConfig configures the application-aware quota. It lands in the AAQ resource.
	ApplicationAwareConfig *ApplicationAwareConfig `json:"applicationAwareConfig,omitempty"`

	// Accepted so that existing manifests apply.

	// LocalStorageClassName is obsolete, and has no effect.
	LocalStorageClassName string `json:"localStorageClassName,omitempty"`

	// VDDKInitImage is obsolete, and has no effect. A DataVolume names the image in source.vddk.initImageURL.
	VDDKInitImage string `json:"vddkInitImage,omitempty"`

	// TektonPipelinesNamespace is obsolete, and has no effect.
	TektonPipelinesNamespace string `json:"tektonPipelinesNamespace,omitempty"`

	// TektonTasksNamespace is obsolete, and has no effect.
	TektonTasksNamespace string `json:"tektonTasksNamespace,omitempty"`
}
