package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"
)

// betaByDefaultSince is the first KubeVirt that turns every Beta gate on, unless it is listed as disabled.
var betaByDefaultSince = version.MajorMinor(1, 9)

// betaGates are those of KubeVirt 1.9.
var betaGates = []string{
	"DeclarativeHotplugVolumes", "ExternalNetResourceInjection", "GPUsWithDRA", "HostDevicesWithDRA", "ImageVolume",
	"KubevirtSeccompProfile", "LibvirtHooksServerAndClient", "NodeRestriction", "OptOutRoleAggregation", "PasstBinding",
	"PodSecondaryInterfaceNamingUpgrade", "RebootPolicy", "Snapshot", "Template", "VmiMemoryOverheadReport", "WorkloadEncryptionSEV",
}

func kubeVirtGates(in Input) []string {
	g := in.Spec.FeatureGates
	gates := []string{
		"CPUManager", "ExpandDisks", "HostDevices", "HypervStrictCheck", "KubevirtSeccompProfile",
		"LiveUpdateNADRef", "Snapshot", "VMExport", "WithHostModelCPU",
	}
	for gate, on := range map[string]bool{
		"AlignCPUs":                  orZero(g.AlignCPUs),
		"ConfigurableHypervisor":     len(in.Spec.Hypervisors) > 0,
		"ContainerPathVolumes":       orZero(g.ContainerPathVolumes),
		"DecentralizedLiveMigration": orZero(g.DecentralizedLiveMigration),
		"DeclarativeHotplugVolumes":  orZero(g.DeclarativeHotplugVolumes),
		"DownwardMetrics":            orZero(g.DownwardMetrics),
		"HotplugVolumes":             !orZero(g.DeclarativeHotplugVolumes),
		"IncrementalBackup":          orZero(g.IncrementalBackup),
		"ObjectGraph":                orZero(g.ObjectGraph),
		"OptOutRoleAggregation":      in.Spec.RoleAggregationStrategy != "",
		"PersistentReservation":      orZero(g.PersistentReservation),
		"SecureExecution":            slices.Contains(in.Cluster.WorkloadArchitectures, "s390x"),
		"UtilityVolumes":             orZero(g.IncrementalBackup),
		"VideoConfig":                orZero(g.VideoConfig),
	} {
		if on {
			gates = append(gates, gate)
		}
	}
	slices.Sort(gates)
	return gates
}

// disableUnaskedGates works on the patched spec, because KubeVirt refuses a gate that is in both lists.
func disableUnaskedGates(spec map[string]any, in Input) {
	stored, _, _ := unstructured.NestedFieldNoCopy(spec, "configuration", "developerConfiguration")
	developer, found := stored.(map[string]any)
	if !found || !enablesBetaGates(in) {
		return
	}
	enabled, _, _ := unstructured.NestedStringSlice(developer, "featureGates")
	disabledByPatch, _, _ := unstructured.NestedStringSlice(developer, "disabledFeatureGates")
	enabled = slices.DeleteFunc(enabled, func(gate string) bool { return slices.Contains(disabledByPatch, gate) })
	disabled := sets.List(sets.New(betaGates...).Delete(enabled...).Insert(disabledByPatch...))

	for name, gates := range map[string][]string{"featureGates": enabled, "disabledFeatureGates": disabled} {
		if delete(developer, name); len(gates) > 0 {
			_ = unstructured.SetNestedStringSlice(developer, gates, name) // One level cannot fail.
		}
	}
}

func enablesBetaGates(in Input) bool {
	installed := kubeVirtVersion(in)
	return installed != nil && installed.AtLeast(betaByDefaultSince)
}

// kubeVirtVersion returns the newest version that KubeVirt's status names, so that the gates are set before
// an update rolls out. Until there is a status, virt-operator's Deployment tells. It is nil if nothing does.
func kubeVirtVersion(in Input) (newest *version.Version) {
	for _, field := range []string{"operatorVersion", "targetKubeVirtVersion", kubeVirtVersionField} {
		text, _, _ := unstructured.NestedString(in.existing(KubeVirtKind).Object, "status", field)
		if reported, err := version.ParseGeneric(text); err == nil && (newest == nil || newest.LessThan(reported)) {
			newest = reported
		}
	}
	// A distribution may tag its images with a version of its own, such as v4.20.
	if tagged, err := version.ParseGeneric(in.VirtOperator.Version); newest == nil && err == nil && tagged.Major() == 1 {
		return tagged
	}
	return newest
}

func gateWarnings(in Input) []string {
	if gate := in.Spec.FeatureGates.VideoConfig; gate != nil && !*gate && enablesBetaGates(in) {
		return []string{"spec.featureGates.videoConfig is false, but KubeVirt 1.9 and later always have that feature"}
	}
	return nil
}
