package kubevirt

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/served"
)

// Lint says why a spec cannot work. KubeVirt takes most of these in silence.
func Lint(spec map[string]any) (faults []string) {
	at := func(field string) any {
		value, _, _ := unstructured.NestedFieldNoCopy(spec, strings.Split(field, ".")...)
		return value
	}
	enabled, disabled := Gates.Listed(spec)
	const (
		seccomp  = "configuration.seccompConfiguration.virtualMachineInstanceProfile.customProfile.localhostProfile"
		binding  = "configuration.network.defaultNetworkInterface"
		cpuRatio = "configuration.developerConfiguration.cpuAllocationRatio"
	)
	ratio, hasRatio := at(cpuRatio).(int64)
	for _, rule := range []struct {
		isBroken   bool
		field, why string
	}{
		{at(seccomp) == "kubevirt/kubevirt.json" && !slices.Contains(enabled, "KubevirtSeccompProfile"),
			seccomp, "names a file that only the gate KubevirtSeccompProfile writes, and without it no virtual machine can start"},
		{at(binding) == "bridge" && at("configuration.network.permitBridgeInterfaceOnPodNetwork") == false,
			binding, "is bridge, which permitBridgeInterfaceOnPodNetwork forbids, so a virtual machine that names no interface is refused"},
		{at("configuration.permittedHostDevices") != nil && !slices.Contains(enabled, "HostDevices"),
			"configuration.permittedHostDevices", "serves only GPUs without the gate HostDevices"},
		{at("configuration.hypervisors") != nil && !slices.Contains(enabled, "ConfigurableHypervisor"),
			"configuration.hypervisors", "has no effect without the gate ConfigurableHypervisor"},
		{at("configuration.roleAggregationStrategy") == "Manual" && !slices.Contains(enabled, "OptOutRoleAggregation"),
			"configuration.roleAggregationStrategy", "needs the gate OptOutRoleAggregation"},
		{hasRatio && ratio < 0, cpuRatio, "is negative, so KubeVirt ignores the whole configuration"},
		{at("infra.replicas") == int64(0), "infra.replicas", "is 0, which KubeVirt refuses"},
		{at("imageTag") != nil, "imageTag", "keeps KubeVirt at that version when virt-operator is upgraded"},
	} {
		if rule.isBroken {
			faults = append(faults, "spec."+rule.field+" "+rule.why)
		}
	}
	return slices.Concat(faults, lintMachineTypes(spec), lintGates(enabled, disabled))
}

func lintMachineTypes(spec map[string]any) (faults []string) {
	for _, architecture := range []string{"amd64", "arm64", "s390x"} {
		machine, _, _ := unstructured.NestedMap(spec, "configuration", "architectureConfiguration", architecture)
		name, _, _ := unstructured.NestedString(machine, "machineType")
		allowed, _, _ := unstructured.NestedStringSlice(machine, "emulatedMachines")
		admits := func(pattern string) bool {
			matches, _ := path.Match(pattern, name) // A pattern that cannot be read admits nothing.
			return matches
		}
		if name != "" && len(allowed) > 0 && !slices.ContainsFunc(allowed, admits) {
			faults = append(faults, fmt.Sprintf("spec.configuration.architectureConfiguration.%s.machineType is not among its emulatedMachines, "+
				"so a virtual machine that names no type is refused", architecture))
		}
	}
	return faults
}

func lintGates(enabled, disabled []string) (faults []string) {
	for _, gate := range slices.Concat(enabled, disabled) {
		if !slices.Contains(knownGates, gate) {
			faults = append(faults, fmt.Sprintf("gate %q is unknown up to version 1.9%s", gate, served.Suggestion(gate, knownGates)))
		}
	}
	return faults
}

// knownGates are all that KubeVirt 1.9 names, the retired ones too, and those that only upstream's HCO and older guides set.
var knownGates = slices.Concat(betaGates, strings.Fields(`
	AlignCPUs AutoResourceLimitsGate BochsDisplayForEFIGuests CPUManager CPUNodeDiscovery ClusterProfiler CommonInstancetypesDeploymentGate
	ConfigurableHypervisor ContainerPathVolumes CrossArchitectureVirtualization DataVolumes DecentralizedLiveMigration DisableCustomSELinuxPolicy
	DisableMDEVConfiguration DockerSELinuxMCSWorkaround DownwardMetrics DynamicPodInterfaceNaming EnableVirtioFsConfigVolumes
	EnableVirtioFsStorageVolumes ExpandDisks ExperimentalIgnitionSupport ExperimentalVirtiofsSupport FirmwareAutoSelection GPU
	GraceIOVirtualization HostDevices HostDisk HotplugNICs HotplugVolumes HypervStrictCheck IOMMUFD IncrementalBackup InstancetypeReferencePolicy
	LiveMigration LiveUpdateNADRef Macvtap MigrationPriorityQueue MigrationStallDetection MultiArchitecture NUMA NetworkBindingPlugins
	NetworkDevicesWithDRA NonRoot OCIExport ObjectGraph PCINUMAAwareTopology PSA PanicDevices Passt PasstIPStackMigration PersistentReservation
	Plugins PortRangesSpec ReservedOverheadMemlock Root SRIOVLiveMigration SecureExecution Sidecar UtilityVolumes VGPULiveMigration VMExport
	VMLiveUpdateFeatures VMPersistentState VMStatsCollector VSOCK VideoConfig VolumeMigration VolumesUpdateStrategy WithHostModelCPU
	WithHostPassthroughCPU WorkloadEncryptionTDX`))
