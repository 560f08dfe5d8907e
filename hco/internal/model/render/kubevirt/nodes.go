package kubevirt

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

// spareNodesAnnotation, on the KubeVirt resource, lists the groups of pods that have ever had two Nodes.
// A Node that is being replaced is missing for a while, and KubeVirt copies the eviction strategy into each
// VM that starts meanwhile. So the defaults follow the most that there have been, until a user empties the list.
const spareNodesAnnotation = "keelson.dev/spare-nodes"

const (
	infraPods    = "infra"
	workloadPods = "workloads"

	evictByMigration = "LiveMigrate"
	evictByStopping  = "None"
)

// spareNodes returns the groups of pods that have, or have had, a second Node to run on.
func spareNodes(in settings.Input) (groups []string) {
	before := formerSpareNodes(in)
	if infraHosts(in) >= 2 || slices.Contains(before, infraPods) {
		groups = append(groups, infraPods)
	}
	if in.Cluster.HighlyAvailable() || slices.Contains(before, workloadPods) {
		groups = append(groups, workloadPods)
	}
	return groups
}

// formerSpareNodes falls back on the spec of a resource that was written without the annotation.
func formerSpareNodes(in settings.Input) (groups []string) {
	existing := in.ExistingOrEmpty(Kind)
	if list, annotated := existing.GetAnnotations()[spareNodesAnnotation]; annotated || existing.Object["spec"] == nil {
		return strings.Split(list, ",")
	}
	if replicas, _, _ := unstructured.NestedInt64(existing.Object, "spec", "infra", "replicas"); replicas != 1 {
		groups = append(groups, infraPods)
	}
	strategy, _, _ := unstructured.NestedString(existing.Object, "spec", "configuration", "evictionStrategy")
	if strategy == evictByMigration && in.Spec.EvictionStrategy == "" {
		groups = append(groups, workloadPods)
	}
	return groups
}

// infraRunsOnWorkers reports whether KubeVirt's pods must be kept from waiting for control-plane Nodes, of which none would take them.
func infraRunsOnWorkers(in settings.Input) bool {
	return (in.Cluster.ControlPlaneNodes == 0 || discover(in).TaintedControlPlane) && in.Spec.Infra.NodePlacement == nil
}

func infraHosts(in settings.Input) int {
	if infraRunsOnWorkers(in) {
		return in.Cluster.WorkerNodes
	}
	return in.Cluster.ControlPlaneNodes
}

// infraGroup asks for one replica where two could not be spread.
func infraGroup(in settings.Input) foreign.PodGroup {
	infra := foreign.PodGroup{NodePlacement: in.Spec.Infra.NodePlacement}
	if infraRunsOnWorkers(in) {
		infra.NodePlacement = &api.NodePlacement{} // Any placement ends KubeVirt's preference for the control plane.
	}
	if !slices.Contains(spareNodes(in), infraPods) {
		infra.Replicas = 1
	}
	return infra
}

// defaultEviction migrates only where there is somewhere to go. Otherwise a drain would hang.
func defaultEviction(in settings.Input) string {
	switch {
	case slices.Contains(spareNodes(in), workloadPods):
		return evictByMigration
	case in.Cluster.Nodes == 0:
		return ""
	default:
		return evictByStopping
	}
}

// DrainWarnings tell of a default eviction strategy that will surprise whoever drains a Node.
func DrainWarnings(in settings.Input) []string {
	switch strategy := defaultEviction(in); {
	case in.Spec.EvictionStrategy != "", settings.Override(in.HyperConverged, OverrideField).Covers([]string{"configuration", "evictionStrategy"}):
	case strategy == evictByStopping && in.Cluster.Nodes > 1:
		return []string{fmt.Sprintf("a drain stops virtual machines: the default evictionStrategy is None, because fewer than two of the %d nodes "+
			"count as workers; label or untaint another node, or set spec.evictionStrategy", in.Cluster.Nodes)}
	case strategy == evictByMigration && !in.Cluster.HighlyAvailable():
		return []string{"a drain waits for a second worker node: the default evictionStrategy stays LiveMigrate while one is away; " +
			"if it is gone for good, empty the annotation " + spareNodesAnnotation + " of the KubeVirt resource"}
	}
	return nil
}

// DefaultArchitecture returns that of a machine which names none.
func DefaultArchitecture(in settings.Input) string {
	existing := in.ExistingOrEmpty(Kind).Object
	inUse, _, _ := unstructured.NestedString(existing, "spec", "configuration", "architectureConfiguration", "defaultArchitecture")
	if inUse == "" && len(in.Cluster.HostArchitectures) > 1 { // KubeVirt has made a choice of its own.
		inUse, _, _ = unstructured.NestedString(existing, "status", "defaultArchitecture")
	}
	return in.Cluster.DefaultArchitecture(inUse)
}
