package v1beta1

// PermittedHostDevices are the devices that may be passed through to virtual machines.
type PermittedHostDevices struct {
	// PCIHostDevices are the permitted PCI devices.
	// +listType=map
	// +listMapKey=pciDeviceSelector
	PCIHostDevices []PCIHostDevice `json:"pciHostDevices,omitempty"`

	// USBHostDevices are the permitted USB devices. KubeVirt calls this list usb.
	// +listType=map
	// +listMapKey=resourceName
	USBHostDevices []USBHostDevice `json:"usbHostDevices,omitempty"`

	// MediatedDevices are the permitted mediated devices, such as virtual GPUs.
	// +listType=map
	// +listMapKey=mdevNameSelector
	MediatedDevices []MediatedHostDevice `json:"mediatedDevices,omitempty"`
}

// HostDevice is what all kinds of permitted device have in common.
type HostDevice struct {
	// ResourceName is the name by which nodes offer the device and virtual machines ask for it.
	// +required
	ResourceName string `json:"resourceName"`

	// ExternalResourceProvider says that another device plugin, not KubeVirt's, offers the device.
	ExternalResourceProvider bool `json:"externalResourceProvider,omitempty"`

	// Disabled keeps the entry here but withholds it from KubeVirt.
	Disabled bool `json:"disabled,omitempty"`
}

// PCIHostDevice permits one model of PCI device.
type PCIHostDevice struct {
	HostDevice `json:",inline"`

	// PCIDeviceSelector is the vendor and product ID, such as 10DE:1EB8. KubeVirt calls it pciVendorSelector.
	// +required
	PCIDeviceSelector string `json:"pciDeviceSelector"`
}

// USBHostDevice permits a group of USB devices.
type USBHostDevice struct {
	HostDevice `json:",inline"`

	// Selectors identify the devices that are offered together under the resource name.
	// +listType=atomic
	Selectors []USBSelector `json:"selectors,omitempty"`
}

// USBSelector identifies a model of USB device.
type USBSelector struct {
	// Vendor is the vendor ID, in hexadecimal.
	// +required
	Vendor string `json:"vendor"`

	// Product is the product ID, in hexadecimal.
	// +required
	Product string `json:"product"`
}

// MediatedHostDevice permits one type of mediated device.
type MediatedHostDevice struct {
	HostDevice `json:",inline"`

	// MDEVNameSelector is the type's name as its driver reports it, such as GRID T4-1Q.
	// +required
	MDEVNameSelector string `json:"mdevNameSelector"`
}

// MediatedDevicesConfiguration says which mediated devices to create on the nodes.
// +kubebuilder:validation:XValidation:rule="(has(self.mediatedDeviceTypes) && size(self.mediatedDeviceTypes) > 0) || (has(self.mediatedDevicesTypes) && size(self.mediatedDevicesTypes) > 0)",message="mediatedDeviceTypes must list at least one type"
// +kubebuilder:validation:XValidation:rule="!has(self.mediatedDeviceTypes) || !has(self.mediatedDevicesTypes) || size(self.mediatedDeviceTypes) == 0 || size(self.mediatedDevicesTypes) == 0 || self.mediatedDeviceTypes == self.mediatedDevicesTypes",message="differs from mediatedDeviceTypes: remove it",fieldPath=".mediatedDevicesTypes"
type MediatedDevicesConfiguration struct {
	// MediatedDeviceTypes are the types to create on any node that supports them.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	MediatedDeviceTypes []string `json:"mediatedDeviceTypes,omitempty"`

	// MediatedDevicesTypes is the old spelling of mediatedDeviceTypes, used when that is empty.
	// +listType=atomic
	MediatedDevicesTypes []string `json:"mediatedDevicesTypes,omitempty"`

	// NodeMediatedDeviceTypes gives certain nodes other types.
	// +listType=atomic
	NodeMediatedDeviceTypes []NodeMediatedDeviceTypes `json:"nodeMediatedDeviceTypes,omitempty"`
}

// NodeMediatedDeviceTypes says which mediated devices to create on certain nodes.
// +kubebuilder:validation:XValidation:rule="(has(self.mediatedDeviceTypes) && size(self.mediatedDeviceTypes) > 0) || (has(self.mediatedDevicesTypes) && size(self.mediatedDevicesTypes) > 0)",message="mediatedDeviceTypes must list at least one type"
// +kubebuilder:validation:XValidation:rule="!has(self.mediatedDeviceTypes) || !has(self.mediatedDevicesTypes) || size(self.mediatedDeviceTypes) == 0 || size(self.mediatedDevicesTypes) == 0 || self.mediatedDeviceTypes == self.mediatedDevicesTypes",message="differs from mediatedDeviceTypes: remove it",fieldPath=".mediatedDevicesTypes"
type NodeMediatedDeviceTypes struct {
	// NodeSelector picks the nodes that carry all of these labels.
	// +required
	NodeSelector map[string]string `json:"nodeSelector"`

	// MediatedDeviceTypes are the types to create on those nodes.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	MediatedDeviceTypes []string `json:"mediatedDeviceTypes,omitempty"`

	// MediatedDevicesTypes is the old spelling of mediatedDeviceTypes, used when that is empty.
	// +listType=atomic
	MediatedDevicesTypes []string `json:"mediatedDevicesTypes,omitempty"`
}
