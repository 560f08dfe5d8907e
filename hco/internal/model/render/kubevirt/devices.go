package kubevirt

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

func hostDevices(permitted *hcov1.PermittedHostDevices) *foreign.HostDevices {
	if permitted == nil {
		return nil
	}
	devices := &foreign.HostDevices{
		Mediated: slices.DeleteFunc(slices.Clone(permitted.MediatedDevices), func(d hcov1.MediatedHostDevice) bool { return d.Disabled }),
		USB:      slices.DeleteFunc(slices.Clone(permitted.USBHostDevices), func(d hcov1.USBHostDevice) bool { return d.Disabled }),
	}
	for _, d := range permitted.PCIHostDevices {
		if !d.Disabled {
			devices.PCI = append(devices.PCI, foreign.PCIDevice{HostDevice: d.HostDevice, Selector: d.PCIDeviceSelector})
		}
	}
	return devices
}

var mediatedPath = settings.SpecPath.Child("mediatedDevicesConfiguration")

func mediatedDevices(in settings.Input) (*foreign.MediatedDevices, field.ErrorList) {
	spec := in.Spec
	disabled := api.OrZero(spec.FeatureGates.DisableMDevConfiguration) && !isBefore(in, gatesRetiredSince) // Until then a gate says it.
	if spec.MediatedDevicesConfiguration == nil && !disabled {
		return nil, nil
	}
	config := api.OrZero(spec.MediatedDevicesConfiguration)
	types, problems := eitherSpelling(mediatedPath, config.MediatedDeviceTypes, config.MediatedDevicesTypes)
	devices := &foreign.MediatedDevices{Types: types}
	if disabled {
		devices.Enabled = new(false)
	}
	for i, node := range config.NodeMediatedDeviceTypes {
		types, nodeProblems := eitherSpelling(mediatedPath.Child("nodeMediatedDeviceTypes").Index(i), node.MediatedDeviceTypes, node.MediatedDevicesTypes)
		devices.ByNode = append(devices.ByNode, hcov1.NodeMediatedDeviceTypes{NodeSelector: node.NodeSelector, MediatedDeviceTypes: types})
		problems = append(problems, nodeProblems...)
	}
	return devices, problems
}

// eitherSpelling lets the deprecated mediatedDevicesTypes stand in for mediatedDeviceTypes.
func eitherSpelling(parent *field.Path, current, deprecated []string) ([]string, field.ErrorList) {
	switch {
	case len(current) == 0:
		return deprecated, nil
	case len(deprecated) > 0 && !slices.Equal(current, deprecated):
		return nil, field.ErrorList{field.Invalid(parent.Child("mediatedDevicesTypes"), field.OmitValueType{}, "differs from mediatedDeviceTypes: remove it")}
	}
	return current, nil
}
