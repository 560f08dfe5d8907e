package v1beta1

import corev1 "k8s.io/api/core/v1"

// NetworkBinding is a plugin that connects virtual machines to a network.
type NetworkBinding struct {
	// SidecarImage is a container image that runs beside the virtual machine and sets up its interface.
	SidecarImage string `json:"sidecarImage,omitempty"`

	// NetworkAttachmentDefinition names the plugin's CNI configuration, as name or namespace/name.
	NetworkAttachmentDefinition string `json:"networkAttachmentDefinition,omitempty"`

	// DomainAttachmentType picks one of KubeVirt's own ways to attach the interface: tap or managedTap.
	DomainAttachmentType string `json:"domainAttachmentType,omitempty"`

	// Migration, even when empty, says that virtual machines with this binding can be live-migrated.
	Migration *NetworkBindingMigration `json:"migration,omitempty"`

	// DownwardAPI, when device-info, shows the sidecar the details of the network devices.
	DownwardAPI string `json:"downwardAPI,omitempty"`

	// ComputeResourceOverhead is added to the resources of the container that runs the virtual machine.
	ComputeResourceOverhead *ResourceOverhead `json:"computeResourceOverhead,omitempty"`
}

// NetworkBindingMigration says how an interface gets through a live migration.
type NetworkBindingMigration struct {
	// Method, when link-refresh, takes the link down and up afterwards so that the guest renews its address.
	Method string `json:"method,omitempty"`
}

// ResourceOverhead is an addition to a container's resources.
type ResourceOverhead struct {
	// Requests are added to the container's requests.
	Requests corev1.ResourceList `json:"requests,omitempty"`

	// Limits are added to the container's limits.
	Limits corev1.ResourceList `json:"limits,omitempty"`
}

// KubeMacPoolConfiguration is a range of MAC addresses.
// +kubebuilder:validation:XValidation:rule="has(self.rangeStart) == has(self.rangeEnd)",message="set both rangeStart and rangeEnd, or neither"
type KubeMacPoolConfiguration struct {
	// RangeStart is the first address, such as 02:00:00:00:00:00.
	// +kubebuilder:validation:Pattern=`^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$`
	RangeStart string `json:"rangeStart,omitempty"`

	// RangeEnd is the last address, such as 02:FF:FF:FF:FF:FF.
	// +kubebuilder:validation:Pattern=`^([0-9a-fA-F]{2}:){5}[0-9a-fA-F]{2}$`
	RangeEnd string `json:"rangeEnd,omitempty"`
}
