package convert

import (
	"regexp"
	"strings"
)

// A move is a field that both versions have, by its paths under spec.
type move struct{ v1beta1, v1 string }

// moves lists a field before the object that holds it in either version.
var moves = []move{
	{"enableApplicationAwareQuota", "deployment.applicationAwareConfig.enable"},
	{"applicationAwareConfig", "deployment.applicationAwareConfig"},
	{"deployVmConsoleProxy", "deployment.deployVmConsoleProxy"},
	{"logVerbosityConfig", "deployment.logVerbosityConfig"},
	{"infra.nodePlacement", "deployment.nodePlacements.infra"},
	{"workloads.nodePlacement", "deployment.nodePlacements.workload"},
	{"uninstallStrategy", "deployment.uninstallStrategy"},

	{"kubeMacPoolConfiguration", "networking.kubeMacPoolConfiguration"},
	{"kubeSecondaryDNSNameServerIP", "networking.kubeSecondaryDNSNameServerIP"},
	{"networkBinding", "networking.networkBinding"},

	{"overrides", "overrides"},

	{"certConfig", "security.certConfig"},
	{"tlsSecurityProfile", "security.tlsSecurityProfile"},

	{"filesystemOverhead", "storage.filesystemOverhead"},
	{"scratchSpaceStorageClass", "storage.scratchSpaceStorageClass"},
	{"storageImport", "storage.storageImport"},
	{"vmStateStorageClass", "storage.vmStateStorageClass"},
	{"resourceRequirements.storageWorkloads", "storage.workloadResourceRequirements"},

	{"resourceRequirements.autoCPULimitNamespaceLabelSelector", "virtualization.autoCPULimitNamespaceLabelSelector"},
	{"resourceRequirements.vmiCPUAllocationRatio", "virtualization.vmiCPUAllocationRatio"},
	{"changedBlockTrackingLabelSelectors", "virtualization.changedBlockTrackingLabelSelectors"},
	{"evictionStrategy", "virtualization.evictionStrategy"},
	{"higherWorkloadDensity", "virtualization.higherWorkloadDensity"},
	{"hypervisors", "virtualization.hypervisors"},
	{"ksmConfiguration", "virtualization.ksmConfiguration"},
	{"liveMigrationConfig", "virtualization.liveMigrationConfig"},
	{"liveUpdateConfiguration", "virtualization.liveUpdateConfiguration"},
	mediatedDevices,
	{"obsoleteCPUs.cpuModels", "virtualization.obsoleteCPUModels"},
	{"permittedHostDevices", "virtualization.permittedHostDevices"},
	{"roleAggregationStrategy", "virtualization.roleAggregationStrategy"},
	tuningPolicy,
	{"defaultCPUModel", "virtualization.virtualMachineOptions.defaultCPUModel"},
	{"defaultRuntimeClass", "virtualization.virtualMachineOptions.defaultRuntimeClass"},
	{"virtualMachineOptions", "virtualization.virtualMachineOptions"},
	{"workloadUpdateStrategy", "virtualization.workloadUpdateStrategy"},

	{"commonBootImageMirror", "workloadSources.commonBootImageMirror"},
	{"commonBootImageNamespace", "workloadSources.commonBootImageNamespace"},
	{"CommonInstancetypesDeployment", "workloadSources.commonInstancetypesDeployment"},
	{"commonTemplatesNamespace", "workloadSources.commonTemplatesNamespace"},
	{"dataImportCronTemplates", "workloadSources.dataImportCronTemplates"},
	{"enableCommonBootImageImport", "workloadSources.enableCommonBootImageImport"},
	{"instancetypeConfig", "workloadSources.instancetypeConfig"},
}

var (
	mediatedDevices = move{"mediatedDevicesConfiguration", "virtualization.mediatedDevicesConfiguration"}
	tuningPolicy    = move{"tuningPolicy", "virtualization.tuningPolicy"}
)

// isHighBurst reports whether the move is of the one value that v1 has retired.
func (m move) isHighBurst(from tree) bool { return m == tuningPolicy && from[m.v1beta1] == highBurst }

const highBurst = "highBurst"

// V1Path returns the path under spec at which v1 has a field of v1beta1. That is the same path if v1 has no such field.
func V1Path(path string) string {
	for _, s := range switches {
		if path == gatesKey+"."+s.gate {
			return s.field
		}
	}
	for _, m := range moves {
		if rest, isBelow := cutPath(path, m.v1beta1); isBelow {
			return m.v1 + rest
		}
	}
	// An object that v1 has dissolved, such as infra, is named by its first field.
	for _, m := range moves {
		if _, holdsIt := cutPath(m.v1beta1, path); holdsIt {
			return m.v1
		}
	}
	return path
}

// cutPath reports whether path is parent or lies below it, and returns what follows parent.
func cutPath(path, parent string) (rest string, isBelow bool) {
	rest, isBelow = strings.CutPrefix(path, parent)
	return rest, isBelow && (rest == "" || rest[0] == '.')
}

// specPath matches the start of a path into a spec, with what precedes it. It passes over the spec of a template.
var specPath = regexp.MustCompile(`(^|'s |[^\w.\]/"])spec\.(\w+(?:\.\w+)*)`)

// V1Text returns a text that names fields of v1beta1, with the names that they have in v1.
func V1Text(text string) string {
	return specPath.ReplaceAllStringFunc(text, func(match string) string {
		before, path, _ := strings.Cut(match, "spec.")
		if before == "'s " { // It is a component's, as in "CDI's spec.infra".
			return match
		}
		return before + "spec." + V1Path(path)
	})
}
