package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/hco/api/v1beta1"
)

// HyperConverged describes a whole virtualization stack. From it the operator derives the resources
// of the components: SSP, CDI and the others that are installed, such as KubeVirt.
// It must be named kubevirt-hyperconverged, and be in the operator's namespace.
//
// +kubebuilder:storageversion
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
	// +kubebuilder:default={deployment:{applicationAwareConfig:{enable:false},deployNetworkResourcesInjector:true,deployVmConsoleProxy:false,uninstallStrategy:"BlockUninstallIfWorkloadsExist"},security:{certConfig:{ca:{duration:"48h0m0s",renewBefore:"24h0m0s"},server:{duration:"24h0m0s",renewBefore:"12h0m0s"}}},virtualization:{liveMigrationConfig:{allowAutoConverge:false,allowPostCopy:false,completionTimeoutPerGiB:20,parallelMigrationsPerCluster:5,parallelOutboundMigrationsPerNode:1,progressTimeout:150},virtualMachineOptions:{disableFreePageReporting:false,disableSerialConsoleLog:false},vmiCPUAllocationRatio:10},workloadSources:{enableCommonBootImageImport:true}}
	Spec HyperConvergedSpec `json:"spec,omitzero"`

	// Status is the health of the stack. Its default keeps Helm and Flux waiting for the first report.
	// +kubebuilder:default={"observedGeneration":-1}
	Status v1beta1.HyperConvergedStatus `json:"status,omitzero"`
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
	// FeatureGates turns optional features on and off. Unless they are listed, decentralizedLiveMigration,
	// declarativeHotplugVolumes and template are on, and alignCPUs, containerPathVolumes, deployKubeSecondaryDNS,
	// downwardMetrics, incrementalBackup and objectGraph are off.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:XValidation:rule="self.all(gate, self.exists_one(other, other.name.lowerAscii() == gate.name.lowerAscii()))",message="a gate may be listed only once, in any case"
	FeatureGates []FeatureGate `json:"featureGates,omitempty"`

	// Virtualization configures virtual machines and the nodes that run them.
	// +kubebuilder:default={liveMigrationConfig:{allowAutoConverge:false,allowPostCopy:false,allowWorkloadDisruption:false,completionTimeoutPerGiB:20,parallelMigrationsPerCluster:5,parallelOutboundMigrationsPerNode:1,progressTimeout:150},virtualMachineOptions:{disableFreePageReporting:false,disableSerialConsoleLog:false},vmiCPUAllocationRatio:10}
	Virtualization Virtualization `json:"virtualization,omitzero"`

	// Storage configures disks and their import.
	Storage *Storage `json:"storage,omitempty"`

	// Networking configures the networks of virtual machines.
	Networking *Networking `json:"networking,omitempty"`

	// WorkloadSources configures golden images, templates and instance types.
	WorkloadSources WorkloadSources `json:"workloadSources,omitzero"`

	// Security configures certificates and TLS.
	// +kubebuilder:default={certConfig:{ca:{duration:"48h0m0s",renewBefore:"24h0m0s"},server:{duration:"24h0m0s",renewBefore:"12h0m0s"}}}
	Security Security `json:"security,omitzero"`

	// Deployment says where the stack runs, which optional parts it has, and how it is removed.
	// +kubebuilder:default={applicationAwareConfig:{enable:false},deployNetworkResourcesInjector:true,deployVmConsoleProxy:false,uninstallStrategy:"BlockUninstallIfWorkloadsExist"}
	Deployment Deployment `json:"deployment,omitzero"`

	// Overrides sets anything in a component's spec, also what has no field here. It has the last word.
	Overrides *v1beta1.Overrides `json:"overrides,omitempty"`

	// Observability configures a controller that Keelson does not deploy. It is stored, and has no effect.
	Observability *Observability `json:"observability,omitempty"`
}

// FeatureGate turns one optional feature on or off.
type FeatureGate struct {
	// Name is that of the gate, in any case. An unknown one has no effect.
	// +required
	// +kubebuilder:validation:MaxLength=256
	Name string `json:"name"`

	// State is Enabled if it is left out.
	State GateState `json:"state,omitempty"`
}

// GateState says whether a feature is on.
// +kubebuilder:validation:Enum=Enabled;Disabled
type GateState string

// The states of a gate.
const (
	GateEnabled  GateState = "Enabled"
	GateDisabled GateState = "Disabled"
)
