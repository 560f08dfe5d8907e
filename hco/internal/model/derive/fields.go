package derive

import (
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/override"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/validation"
)

// A source is a part of a component's spec that a field of v1beta1 may render.
type source struct {
	kind, path, field string
	// translate, if set, gives the value the form of the field. It returns nil if there is nothing to set.
	translate func(any) any
}

const (
	configuration = "configuration."
	developer     = configuration + "developerConfiguration."
)

// sources only suggest. One that is wrong for a spec costs an attempt, and nothing else.
// The gate AlignCPUs is not among them, since its field also annotates KubeVirt.
var sources = []source{
	{kubevirt.Kind, "infra.nodePlacement", "infra.nodePlacement", nil},
	{kubevirt.Kind, "workloads.nodePlacement", "workloads.nodePlacement", nil},
	{kubevirt.Kind, "certificateRotateStrategy.selfSigned", "certConfig", nil},
	{kubevirt.Kind, "workloadUpdateStrategy", "workloadUpdateStrategy", nil},
	{kubevirt.Kind, configuration + "autoCPULimitNamespaceLabelSelector", "resourceRequirements.autoCPULimitNamespaceLabelSelector", nil},
	{kubevirt.Kind, configuration + "changedBlockTrackingLabelSelectors", "changedBlockTrackingLabelSelectors", nil},
	{kubevirt.Kind, configuration + "commonInstancetypesDeployment", "CommonInstancetypesDeployment", nil},
	{kubevirt.Kind, configuration + "cpuModel", "defaultCPUModel", nil},
	{kubevirt.Kind, configuration + "defaultRuntimeClass", "defaultRuntimeClass", nil},
	{kubevirt.Kind, configuration + "evictionStrategy", "evictionStrategy", nil},
	{kubevirt.Kind, configuration + "hypervisors", "hypervisors", nil},
	{kubevirt.Kind, configuration + "instancetype", "instancetypeConfig", nil},
	{kubevirt.Kind, configuration + "ksmConfiguration", "ksmConfiguration", nil},
	{kubevirt.Kind, configuration + "liveUpdateConfiguration", "liveUpdateConfiguration", nil},
	{kubevirt.Kind, configuration + "mediatedDevicesConfiguration", "mediatedDevicesConfiguration", nil},
	{kubevirt.Kind, configuration + "migrations", "liveMigrationConfig", nil},
	{kubevirt.Kind, configuration + "network.binding", "networkBinding", withoutBuiltInBinding},
	{kubevirt.Kind, configuration + "permittedHostDevices", "permittedHostDevices", withDeviceSelectors},
	{kubevirt.Kind, configuration + "roleAggregationStrategy", "roleAggregationStrategy", nil},
	{kubevirt.Kind, configuration + "virtualMachineOptions.disableFreePageReporting", "virtualMachineOptions.disableFreePageReporting", isOn},
	{kubevirt.Kind, configuration + "virtualMachineOptions.disableSerialConsoleLog", "virtualMachineOptions.disableSerialConsoleLog", isOn},
	{kubevirt.Kind, configuration + "vmStateStorageClass", "vmStateStorageClass", nil},
	{kubevirt.Kind, developer + "cpuAllocationRatio", "resourceRequirements.vmiCPUAllocationRatio", nil},
	{kubevirt.Kind, developer + "logVerbosity", "logVerbosityConfig.kubevirt", nil},
	{kubevirt.Kind, developer + "memoryOvercommit", "higherWorkloadDensity.memoryOvercommitPercentage", nil},
	gate("ContainerPathVolumes"), gate("DeclarativeHotplugVolumes"), gate("DownwardMetrics"),
	gate("IncrementalBackup"), gate("ObjectGraph"), gate("PersistentReservation"),

	{"CDI", "config.filesystemOverhead", "filesystemOverhead", nil},
	{"CDI", "config.insecureRegistries", "storageImport.insecureRegistries", nil},
	{"CDI", "config.logVerbosity", "logVerbosityConfig.cdi", nil},
	{"CDI", "config.podResourceRequirements", "resourceRequirements.storageWorkloads", nil},
	{"CDI", "config.scratchSpaceStorageClass", "scratchSpaceStorageClass", nil},
	{"CDI", "config.tlsSecurityProfile", "tlsSecurityProfile", nil},

	{networkaddons.Kind, "kubeMacPool", "kubeMacPoolConfiguration", nil},
	{networkaddons.Kind, "kubeSecondaryDNS", "featureGates.deployKubeSecondaryDNS", isOn},
	{networkaddons.Kind, "kubeSecondaryDNS.nameServerIP", "kubeSecondaryDNSNameServerIP", nil},
}

func isOn(any) any { return true }

func gate(name string) source {
	return source{kubevirt.Kind, developer + "featureGates", "featureGates." + strings.ToLower(name[:1]) + name[1:], func(value any) any {
		if listed, _ := value.([]any); slices.Contains(listed, any(name)) {
			return true
		}
		return nil
	}}
}

func withoutBuiltInBinding(value any) any {
	bindings, _ := value.(map[string]any)
	delete(bindings, kubevirt.BuiltInBinding)
	return bindings
}

func withDeviceSelectors(value any) any {
	permitted, _ := value.(map[string]any)
	devices, _ := permitted["pciHostDevices"].([]any)
	for _, item := range devices {
		if device, isObject := item.(map[string]any); isObject {
			device["pciDeviceSelector"] = device["pciVendorSelector"]
		}
	}
	return permitted
}

// withFields sets each field that leaves the HyperConverged valid, and the overrides with fewer values to hold.
func (d Deriver) withFields(hc *unstructured.Unstructured, specs Specs) *unstructured.Unstructured {
	least, _ := d.valuesLeft(hc, specs)
	for _, s := range sources {
		value, _, _ := unstructured.NestedFieldNoCopy(component.Named(s.kind).Canonical(specs[s.kind]), strings.Split(s.path, ".")...)
		if value != nil && s.translate != nil {
			value = s.translate(value)
		}
		if value == nil {
			continue
		}
		attempt := hc.DeepCopy()
		override.Fragment(attempt.Object).Add(override.At(strings.Split("spec."+s.field, "."), runtime.DeepCopyJSONValue(value)))
		pruning.Prune(attempt.Object, d.v1beta1.Structural, true) // What the field has no room for stays in the override.
		if left, isValid := d.valuesLeft(attempt, specs); isValid && left < least {
			hc, least = attempt, left
		}
	}
	return hc
}

// valuesLeft counts what the overrides would have to set, not to unset. It goes by the first way to store, and checks all.
func (d Deriver) valuesLeft(hc *unstructured.Unstructured, specs Specs) (count int, isValid bool) {
	var in settings.Input
	for _, asStored := range slices.Backward(d.waysToStore()) {
		stored, err := asStored(hc)
		if err != nil {
			return 0, false
		}
		in.HyperConverged = stored
	}
	missing, err := differences(specs, in)
	for _, fragment := range missing {
		for _, leaf := range fragment.Leaves() {
			if leaf.Value != hcov1.Unset {
				count++
			}
		}
	}
	return count, err == nil && len(validation.Problems(in)) == 0
}
