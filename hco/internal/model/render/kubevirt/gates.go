package kubevirt

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/utils/ptr"

	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

// betaByDefaultSince is the first KubeVirt that turns every Beta gate on, unless it is listed as disabled.
var betaByDefaultSince = version.MajorMinor(1, 9)

// betaGates are the Beta feature gates of KubeVirt 1.9.
var betaGates = []string{
	"DeclarativeHotplugVolumes", "ExternalNetResourceInjection", "GPUsWithDRA", "HostDevicesWithDRA", "ImageVolume",
	"KubevirtSeccompProfile", "LibvirtHooksServerAndClient", "NodeRestriction", "OptOutRoleAggregation", "PasstBinding",
	"PodSecondaryInterfaceNamingUpgrade", "RebootPolicy", "Snapshot", "Template", "VmiMemoryOverheadReport", "WorkloadEncryptionSEV",
}

func featureGates(in settings.Input) []string {
	g := in.Spec.FeatureGates
	gates := []string{
		"CPUManager", "ExpandDisks", "HostDevices", "HypervStrictCheck", "KubevirtSeccompProfile",
		"LiveUpdateNADRef", "Snapshot", "VMExport", "WithHostModelCPU",
	}
	for gate, on := range map[string]bool{
		"AlignCPUs":                  api.OrZero(g.AlignCPUs),
		"ConfigurableHypervisor":     len(in.Spec.Hypervisors) > 0,
		"ContainerPathVolumes":       api.OrZero(g.ContainerPathVolumes),
		"DecentralizedLiveMigration": api.OrZero(g.DecentralizedLiveMigration),
		"DeclarativeHotplugVolumes":  api.OrZero(g.DeclarativeHotplugVolumes),
		"DownwardMetrics":            api.OrZero(g.DownwardMetrics),
		"HotplugVolumes":             !api.OrZero(g.DeclarativeHotplugVolumes),
		"IncrementalBackup":          api.OrZero(g.IncrementalBackup),
		"ObjectGraph":                api.OrZero(g.ObjectGraph),
		"OptOutRoleAggregation":      in.Spec.RoleAggregationStrategy != "",
		"PersistentReservation":      api.OrZero(g.PersistentReservation),
		"SecureExecution":            slices.Contains(in.Cluster.WorkloadArchitectures, "s390x"),
		"Template":                   wantsTemplates(in),
		"UtilityVolumes":             api.OrZero(g.IncrementalBackup),
		"VideoConfig":                api.OrZero(g.VideoConfig),
	} {
		if on {
			gates = append(gates, gate)
		}
	}
	slices.Sort(gates)
	return gates
}

// wantsTemplates follows a gate that only v1 has. That version's default is on, which holds from the KubeVirt
// in which the feature is Beta. An older one would deploy an Alpha feature that nobody has asked for.
func wantsTemplates(in settings.Input) bool {
	kept, wasInV1 := convert.V1OnlyOf(in)
	return ptr.Deref(kept.Gate(convert.GateTemplate), wasInV1 && enablesBetaGates(in))
}

// disableUnaskedGates works on the patched spec, because KubeVirt refuses a gate that is in both lists.
func disableUnaskedGates(spec map[string]any, in settings.Input) {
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
			_ = unstructured.SetNestedStringSlice(developer, gates, name) // Setting a top-level key cannot fail.
		}
	}
}

// EnabledGates returns the gates that are on under a spec, whoever wrote it, in the KubeVirt that is installed.
func EnabledGates(spec map[string]any, in settings.Input) sets.Set[string] {
	listed, _, _ := unstructured.NestedStringSlice(spec, "configuration", "developerConfiguration", "featureGates")
	disabled, _, _ := unstructured.NestedStringSlice(spec, "configuration", "developerConfiguration", "disabledFeatureGates")
	enabled := sets.New(listed...)
	if enablesBetaGates(in) {
		enabled = enabled.Union(sets.New(betaGates...).Delete(disabled...))
	}
	if on, _, _ := unstructured.NestedBool(spec, "configuration", "persistentReservationConfiguration", "enabled"); on {
		enabled.Insert("PersistentReservation")
	}
	return enabled
}

// AtVersion returns the input as it will be once virt-operator has been upgraded.
func AtVersion(in settings.Input, version string) settings.Input {
	upgraded := in.ExistingOrEmpty(Kind).DeepCopy()
	upgraded.SetKind(Kind)
	upgraded.Object["status"] = map[string]any{"operatorVersion": version}
	existing := map[string]*unstructured.Unstructured{}
	maps.Copy(existing, in.Existing)
	existing[Kind], in.Existing = upgraded, existing
	return in
}

func enablesBetaGates(in settings.Input) bool {
	installed := installedVersion(in)
	return installed != nil && installed.AtLeast(betaByDefaultSince)
}

// installedVersion returns the newest version that KubeVirt's status names, so that the gates are set before
// an update rolls out. Until there is a status, the version is that of virt-operator's Deployment. It is nil if unknown.
func installedVersion(in settings.Input) (newest *version.Version) {
	for _, field := range []string{"operatorVersion", "targetKubeVirtVersion", VersionField} {
		text, _, _ := unstructured.NestedString(in.ExistingOrEmpty(Kind).Object, "status", field)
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

func gateWarnings(in settings.Input) []string {
	if gate := in.Spec.FeatureGates.VideoConfig; gate != nil && !*gate && enablesBetaGates(in) {
		return []string{"spec.featureGates.videoConfig is false, but KubeVirt 1.9 and later always have that feature"}
	}
	return nil
}
