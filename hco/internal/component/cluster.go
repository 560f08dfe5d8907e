package component

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"keelson.dev/shared/api"
)

const rolePrefix = "node-role.kubernetes.io/"

// Cluster is what the components need to know about the Nodes.
type Cluster struct {
	Nodes, ControlPlaneNodes, WorkerNodes int
	// The architectures are sorted.
	Architectures, ControlPlaneArchitectures, WorkloadArchitectures []string
}

// DescribeCluster sums up the Nodes. Workloads run where their placement says, or else on the workers.
func DescribeCluster(nodes []corev1.Node, workloads *api.NodePlacement) Cluster {
	placement := orZero(workloads)
	placed := len(placement.NodeSelector) > 0 || requiredNodes(workloads) != nil
	affinity := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{
		Spec: corev1.PodSpec{NodeSelector: placement.NodeSelector, Affinity: placement.Affinity},
	})

	cluster := Cluster{Nodes: len(nodes)}
	all, controlPlane, workload := sets.New[string](), sets.New[string](), sets.New[string]()
	for i := range nodes {
		node := &nodes[i]
		hasRole := func(role string) bool { return metav1.HasLabel(node.ObjectMeta, rolePrefix+role) }
		architecture := cmp.Or(node.Status.NodeInfo.Architecture, node.Labels[corev1.LabelArchStable])
		all.Insert(architecture)
		if hasRole("control-plane") || hasRole("master") {
			cluster.ControlPlaneNodes++
			controlPlane.Insert(architecture)
		}
		runsWorkloads := hasRole("worker")
		if runsWorkloads {
			cluster.WorkerNodes++
		}
		if placed {
			runsWorkloads, _ = affinity.Match(node) // checkWorkloads reports a bad affinity.
		}
		if runsWorkloads {
			workload.Insert(architecture)
		}
	}
	cluster.Architectures = slices.Sorted(maps.Keys(all.Delete("")))
	cluster.ControlPlaneArchitectures = slices.Sorted(maps.Keys(controlPlane.Delete("")))
	cluster.WorkloadArchitectures = slices.Sorted(maps.Keys(workload.Delete("")))
	return cluster
}

// HighlyAvailable reports whether a virtual machine has another worker to move to.
func (c Cluster) HighlyAvailable() bool { return c.WorkerNodes >= 2 }

// DefaultArchitecture prefers one that both workloads and the control plane have. It is "" with no Nodes.
func (c Cluster) DefaultArchitecture() string {
	common := slices.DeleteFunc(slices.Clone(c.ControlPlaneArchitectures), func(a string) bool { return !slices.Contains(c.WorkloadArchitectures, a) })
	return cmp.Or(slices.Concat(common, c.WorkloadArchitectures, c.ControlPlaneArchitectures)...)
}

func requiredNodes(placement *api.NodePlacement) *corev1.NodeSelector {
	return orZero(orZero(orZero(placement).Affinity).NodeAffinity).RequiredDuringSchedulingIgnoredDuringExecution
}
