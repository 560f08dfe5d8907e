package kubevirt

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/conditions"
)

// OutdatedMachines returns KubeVirt's own count of the running machines that it has yet to update.
func OutdatedMachines(resource *unstructured.Unstructured) int64 {
	count, _, _ := unstructured.NestedInt64(resource.Object, "status", "outdatedVirtualMachineInstanceWorkloads")
	return count
}

// FleetWarnings tell what none of KubeVirt's conditions does.
func FleetWarnings(in settings.Input) (warnings []string) {
	if down := in.Cluster.Down; len(down) > 0 {
		warnings = append(warnings, fmt.Sprintf("nodes are down, and no machine there restarts by itself (%s): see 'kubectl hco nodes'", conditions.Summarize(down)))
	}
	return append(warnings, OutdatedWarning(in.ExistingOrEmpty(Kind))...)
}

// OutdatedWarning is empty unless the resource counts any such machine.
func OutdatedWarning(resource *unstructured.Unstructured) []string {
	if count := OutdatedMachines(resource); count > 0 {
		return []string{fmt.Sprintf("running machines are outdated (%d): 'kubectl hco status' names them", count)}
	}
	return nil
}
