// Package foreign holds the parts of other projects' specs that HCO writes. They are only ever encoded.
// Where a part has the same form in the HyperConverged, that type serves.
package foreign

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

// KubeVirtSpec is the spec of a kubevirt.io/v1 KubeVirt.
type KubeVirtSpec struct {
	ProductName             string                       `json:"productName"`
	ProductComponent        string                       `json:"productComponent"`
	ProductVersion          string                       `json:"productVersion"`
	ServiceMonitorNamespace string                       `json:"serviceMonitorNamespace"`
	UninstallStrategy       api.UninstallStrategy        `json:"uninstallStrategy"`
	WorkloadUpdateStrategy  hcov1.WorkloadUpdateStrategy `json:"workloadUpdateStrategy,omitzero"`
	Certificates            CertificateRotation          `json:"certificateRotateStrategy"`
	Infra                   PodGroup                     `json:"infra,omitzero"`
	Workloads               PodGroup                     `json:"workloads,omitzero"`
	Configuration           Configuration                `json:"configuration"`
	MonitorNamespace        string                       `json:"monitorNamespace,omitempty"`
	MonitorAccount          string                       `json:"monitorAccount,omitempty"`
	Customizations          Customizations               `json:"customizeComponents,omitzero"`
}

// Customizations change the objects that virt-operator deploys.
type Customizations struct {
	Flags   Flags   `json:"flags,omitzero"`
	Patches []Patch `json:"patches,omitempty"`
}

// Flags are added to the command lines of KubeVirt's programs.
type Flags struct {
	Handler map[string]string `json:"handler,omitempty"`
}

// Patch changes one of those objects.
type Patch struct {
	ResourceType string `json:"resourceType"`
	ResourceName string `json:"resourceName"`
	Type         string `json:"type"`
	Patch        string `json:"patch"`
}

// CertificateRotation sets the lifetimes of KubeVirt's certificates.
type CertificateRotation struct {
	SelfSigned hcov1.CertConfig `json:"selfSigned"`
}

// PodGroup places and sizes a group of KubeVirt's pods.
type PodGroup struct {
	NodePlacement *api.NodePlacement `json:"nodePlacement,omitempty"`
	Replicas      int32              `json:"replicas,omitempty"`
}

// Configuration is KubeVirt's cluster-wide configuration.
type Configuration struct {
	Developer     DeveloperConfiguration    `json:"developerConfiguration"`
	Migrations    hcov1.LiveMigrationConfig `json:"migrations"`
	Network       Network                   `json:"network"`
	SMBIOS        SMBIOS                    `json:"smbios"`
	Architectures Architectures             `json:"architectureConfiguration"`
	TLS           TLS                       `json:"tlsConfiguration"`
	Seccomp       Seccomp                   `json:"seccompConfiguration"`

	PermittedHostDevices  *HostDevices          `json:"permittedHostDevices,omitempty"`
	MediatedDevices       *MediatedDevices      `json:"mediatedDevicesConfiguration,omitempty"`
	VirtualMachineOptions VirtualMachineOptions `json:"virtualMachineOptions,omitzero"`

	API        *Client `json:"apiConfiguration,omitempty"`
	Webhook    *Client `json:"webhookConfiguration,omitempty"`
	Controller *Client `json:"controllerConfiguration,omitempty"`
	Handler    *Client `json:"handlerConfiguration,omitempty"`

	ObsoleteCPUModels       map[string]bool                      `json:"obsoleteCPUModels"`
	VMRolloutStrategy       string                               `json:"vmRolloutStrategy"`
	CPUModel                string                               `json:"cpuModel,omitempty"`
	DefaultRuntimeClass     string                               `json:"defaultRuntimeClass,omitempty"`
	EvictionStrategy        string                               `json:"evictionStrategy,omitempty"`
	VMStateStorageClass     string                               `json:"vmStateStorageClass,omitempty"`
	RoleAggregationStrategy string                               `json:"roleAggregationStrategy,omitempty"`
	Hypervisors             []hcov1.Hypervisor                   `json:"hypervisors,omitempty"`
	KSM                     *hcov1.KSMConfiguration              `json:"ksmConfiguration,omitempty"`
	LiveUpdate              *hcov1.LiveUpdateConfiguration       `json:"liveUpdateConfiguration,omitempty"`
	Instancetype            *hcov1.InstancetypeConfig            `json:"instancetype,omitempty"`
	CommonInstancetypes     *hcov1.CommonInstancetypesDeployment `json:"commonInstancetypesDeployment,omitempty"`
	ChangedBlockTracking    *hcov1.ChangedBlockTrackingSelectors `json:"changedBlockTrackingLabelSelectors,omitempty"`
	AutoCPULimitNamespaces  *metav1.LabelSelector                `json:"autoCPULimitNamespaceLabelSelector,omitempty"`
}

// DeveloperConfiguration holds, despite its name, the feature gates and the overcommit.
type DeveloperConfiguration struct {
	FeatureGates       []string                    `json:"featureGates"`
	MemoryOvercommit   *int                        `json:"memoryOvercommit,omitempty"`
	CPUAllocationRatio *int                        `json:"cpuAllocationRatio,omitempty"`
	LogVerbosity       *hcov1.KubeVirtLogVerbosity `json:"logVerbosity,omitempty"`
	DiskVerification   DiskVerification            `json:"diskVerification"`
	// UseEmulation is set only by a patch, whose type can then be checked with no cluster.
	UseEmulation *bool `json:"useEmulation,omitempty"`
}

// DiskVerification limits the check of a disk image.
type DiskVerification struct {
	MemoryLimit resource.Quantity `json:"memoryLimit"`
}

// Network says how virtual machines attach to networks.
type Network struct {
	DefaultInterface string                          `json:"defaultNetworkInterface"`
	Binding          map[string]hcov1.NetworkBinding `json:"binding"`
}

// SMBIOS is what a guest is told about its maker.
type SMBIOS struct {
	Manufacturer string `json:"manufacturer"`
	Product      string `json:"product"`
	Family       string `json:"family"`
}

// Architectures holds the machine that is emulated on each CPU architecture.
type Architectures struct {
	AMD64   Machine `json:"amd64"`
	ARM64   Machine `json:"arm64"`
	S390X   Machine `json:"s390x"`
	Default string  `json:"defaultArchitecture,omitempty"`
}

// Machine is an emulated machine.
type Machine struct {
	Type     string   `json:"machineType"`
	Allowed  []string `json:"emulatedMachines"`
	Firmware string   `json:"ovmfPath,omitempty"`
}

// TLS names ciphers as IANA does.
type TLS struct {
	MinVersion api.TLSVersion `json:"minTLSVersion"`
	Ciphers    []string       `json:"ciphers,omitempty"`
}

// Seccomp names the profile of virtual machines' pods.
type Seccomp struct {
	Instances struct {
		Custom struct {
			Localhost string `json:"localhostProfile"`
		} `json:"customProfile"`
	} `json:"virtualMachineInstanceProfile"`
}

// HostDevices are the devices that virtual machines may use.
type HostDevices struct {
	PCI      []PCIDevice                `json:"pciHostDevices,omitempty"`
	Mediated []hcov1.MediatedHostDevice `json:"mediatedDevices,omitempty"`
	USB      []hcov1.USBHostDevice      `json:"usb,omitempty"`
}

// PCIDevice is a PCI device by vendor and product.
type PCIDevice struct {
	hcov1.HostDevice `json:",inline"`
	Selector         string `json:"pciVendorSelector"`
}

// MediatedDevices says which mediated devices KubeVirt creates.
type MediatedDevices struct {
	Enabled *bool                           `json:"enabled,omitempty"`
	Types   []string                        `json:"mediatedDeviceTypes,omitempty"`
	ByNode  []hcov1.NodeMediatedDeviceTypes `json:"nodeMediatedDeviceTypes,omitempty"`
}

// Switch is on if it is there.
type Switch = *struct{}

// On returns a Switch.
func On(on bool) Switch {
	if on {
		return &struct{}{}
	}
	return nil
}

// VirtualMachineOptions apply to every virtual machine.
type VirtualMachineOptions struct {
	DisableFreePageReporting Switch `json:"disableFreePageReporting,omitempty"`
	DisableSerialConsoleLog  Switch `json:"disableSerialConsoleLog,omitempty"`
}

// Client tunes one program's use of the Kubernetes API.
type Client struct {
	REST struct {
		RateLimiter struct {
			TokenBucket RateLimit `json:"tokenBucketRateLimiter"`
		} `json:"rateLimiter"`
	} `json:"restClient"`
}

// RateLimit is a token bucket.
type RateLimit struct {
	QPS   float64 `json:"qps"`
	Burst int32   `json:"burst"`
}
