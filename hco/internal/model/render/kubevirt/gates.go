package kubevirt

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/override"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

// Gates says where the spec lists them.
var Gates = override.Gates{
	Enabled:  []string{"configuration", "developerConfiguration", "featureGates"},
	Disabled: []string{"configuration", "developerConfiguration", "disabledFeatureGates"},
}

// betaGates are the Beta feature gates of KubeVirt 1.9.
var betaGates = []string{
	"DeclarativeHotplugVolumes", "ExternalNetResourceInjection", "GPUsWithDRA", "HostDevicesWithDRA", "ImageVolume",
	"KubevirtSeccompProfile", "LibvirtHooksServerAndClient", "NodeRestriction", "OptOutRoleAggregation", "PasstBinding",
	"PodSecondaryInterfaceNamingUpgrade", "RebootPolicy", "Snapshot", "Template", "VmiMemoryOverheadReport", "WorkloadEncryptionSEV",
}

// RetiredGates are set only for KubeVirt 1.7. A later one does the same without them.
var RetiredGates = []string{"DisableMDEVConfiguration", "MultiArchitecture"}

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
		"DisableMDEVConfiguration":   api.OrZero(g.DisableMDevConfiguration) && isBefore(in, gatesRetiredSince),
		"DownwardMetrics":            api.OrZero(g.DownwardMetrics),
		"HotplugVolumes":             !api.OrZero(g.DeclarativeHotplugVolumes),
		"IncrementalBackup":          api.OrZero(g.IncrementalBackup),
		"MultiArchitecture":          isBefore(in, gatesRetiredSince),
		"ObjectGraph":                api.OrZero(g.ObjectGraph),
		"OptOutRoleAggregation":      in.Spec.RoleAggregationStrategy != "",
		"PasstBinding":               wantsPasst(in),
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

func wantsPasst(in settings.Input) bool { return in.Annotations[hcov1.AnnotationDeployPasst] == "true" }

// wantsTemplates follows a gate that only v1 has. That version's default is on, which holds from the KubeVirt
// in which the feature is Beta. An older one would deploy an Alpha feature that nobody has asked for.
func wantsTemplates(in settings.Input) bool {
	kept, wasInV1 := convert.V1OnlyOf(in)
	return ptr.Deref(kept.Gate(convert.GateTemplate), wasInV1 && enablesBetaGates(in))
}

// fitGatesToEmulation lets a Windows guest run on a Node without KVM. Such a Node has none of the Hyper-V labels that the gate would select.
func fitGatesToEmulation(spec map[string]any) {
	stored, _, _ := unstructured.NestedFieldNoCopy(spec, "configuration", "developerConfiguration")
	developer, _ := stored.(map[string]any)
	if gates, isList := developer["featureGates"].([]any); isList && developer["useEmulation"] == true {
		developer["featureGates"] = slices.DeleteFunc(slices.Clone(gates), func(gate any) bool { return gate == "HypervStrictCheck" })
	}
}

// disableUnaskedGates works on the patched spec, because KubeVirt refuses a gate that is in both lists.
func disableUnaskedGates(spec map[string]any, in settings.Input) {
	stored, _, _ := unstructured.NestedFieldNoCopy(spec, "configuration", "developerConfiguration")
	if _, found := stored.(map[string]any); !found || !enablesBetaGates(in) {
		return
	}
	enabled, disabledByPatch := Gates.Listed(spec)
	enabled = slices.DeleteFunc(enabled, func(gate string) bool { return slices.Contains(disabledByPatch, gate) })
	disabled := sets.List(sets.New(betaGates...).Delete(enabled...).Insert(disabledByPatch...))
	Gates.SetListed(spec, enabled, disabled)
}

// EnabledGates returns the gates that are on under a spec, whoever wrote it, in the KubeVirt that is installed.
func EnabledGates(spec map[string]any, in settings.Input) sets.Set[string] {
	listed, disabled := Gates.Listed(spec)
	enabled := sets.New(listed...)
	if enablesBetaGates(in) {
		enabled = enabled.Union(sets.New(betaGates...).Delete(disabled...))
	}
	if on, _, _ := unstructured.NestedBool(spec, "configuration", "persistentReservationConfiguration", "enabled"); on {
		enabled.Insert("PersistentReservation")
	}
	return enabled
}

func gateWarnings(in settings.Input) (warnings []string) {
	if gate := in.Spec.FeatureGates.VideoConfig; gate != nil && !*gate && enablesBetaGates(in) {
		warnings = append(warnings, "spec.featureGates.videoConfig is false, but KubeVirt 1.9 and later always have that feature")
	}
	if wantsPasst(in) && isBefore(in, passtSince) {
		warnings = append(warnings, "the annotation "+hcov1.AnnotationDeployPasst+" has no effect before KubeVirt 1.8")
	}
	return warnings
}
