// Package topology sums up the Nodes: how many have each role, and which architectures.
package topology

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"

	"keelson.dev/shared/api"
)

const rolePrefix = "node-role.kubernetes.io/"

// Cluster is what the components need to know about the Nodes.
type Cluster struct {
	Nodes, ControlPlaneNodes, WorkerNodes int
	// ControlPlaneHosts counts the control-plane Nodes whose taints KubeVirt's pods tolerate by default.
	ControlPlaneHosts int
	// The architectures are sorted. HostArchitectures are those of the Nodes to which a virtual machine can be scheduled.
	Architectures, ControlPlaneArchitectures, WorkloadArchitectures, HostArchitectures []string
	// Down are the names of the Nodes that are, and WithoutSwap those of the hosts that report none. Both are sorted.
	Down, WithoutSwap []string
	// Distribution is zero unless all Nodes are of the same.
	Distribution Distribution
}

// Describe sums up the Nodes. Workloads run where their placement says, or else on the workers.
// Most clusters give no Node that role. There, any Node that a virtual machine could be scheduled to counts
// as a worker, but not towards the architectures: leaving one out would delete its golden images.
func Describe(nodes []corev1.Node, workloads *api.NodePlacement) Cluster {
	placement := api.OrZero(workloads)
	placed := len(placement.NodeSelector) > 0 || RequiredNodes(workloads) != nil
	affinity := NodeAffinity(placement)

	labelsWorkers := slices.ContainsFunc(nodes, func(node corev1.Node) bool { return hasRole(&node, "worker") })

	cluster := Cluster{Nodes: len(nodes), Distribution: commonDistribution(nodes)}
	all, controlPlane, workload, host := sets.New[string](), sets.New[string](), sets.New[string](), sets.New[string]()
	for i := range nodes {
		node := &nodes[i]
		architecture := cmp.Or(node.Status.NodeInfo.Architecture, node.Labels[corev1.LabelArchStable])
		all.Insert(architecture)
		if IsDown(node) {
			cluster.Down = append(cluster.Down, node.Name)
		}
		if IsControlPlane(node) {
			cluster.ControlPlaneNodes++
			controlPlane.Insert(architecture)
		}
		if IsControlPlane(node) && admits(node, controlPlaneTolerations) {
			cluster.ControlPlaneHosts++
		}
		matches, _ := affinity.Match(node)
		isHost := matches && admits(node, placement.Tolerations)
		if isHost {
			host.Insert(architecture)
		}
		if isHost && !HasSwap(node) {
			cluster.WithoutSwap = append(cluster.WithoutSwap, node.Name)
		}
		if hasRole(node, "worker") || !labelsWorkers && isHost {
			cluster.WorkerNodes++
		}
		if placed && matches || !placed && hasRole(node, "worker") {
			workload.Insert(architecture)
		}
	}
	slices.Sort(cluster.Down)
	slices.Sort(cluster.WithoutSwap)
	cluster.Architectures = slices.Sorted(maps.Keys(all.Delete("")))
	cluster.ControlPlaneArchitectures = slices.Sorted(maps.Keys(controlPlane.Delete("")))
	cluster.WorkloadArchitectures = slices.Sorted(maps.Keys(workload.Delete("")))
	cluster.HostArchitectures = slices.Sorted(maps.Keys(host.Delete("")))
	return cluster
}

// IsControlPlane reports whether a Node has that role, under its present name or its old one.
func IsControlPlane(node *corev1.Node) bool {
	return hasRole(node, "control-plane") || hasRole(node, "master")
}

func hasRole(node *corev1.Node, role string) bool {
	return metav1.HasLabel(node.ObjectMeta, rolePrefix+role)
}

// admits reports whether the Node's lasting taints let in a pod with the tolerations.
func admits(node *corev1.Node, tolerations []corev1.Toleration) bool {
	return !slices.ContainsFunc(LastingTaints(node), func(taint corev1.Taint) bool {
		return !schedulinghelpers.TolerationsTolerateTaint(logr.Discard(), tolerations, &taint, true)
	})
}

// temporaryTaints are the key prefixes of the taints that mark a Node as cordoned, unready, starting or about to be replaced.
var temporaryTaints = []string{
	"node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "node.cluster.x-k8s.io/", "node.cilium.io/",
	"karpenter.sh/", "ToBeDeletedByClusterAutoscaler", "kubevirt.io/drain",
}

// LastingTaints returns the taints that keep pods off a Node by design, and not because it is away for a while.
func LastingTaints(node *corev1.Node) (lasting []corev1.Taint) {
	for _, taint := range node.Spec.Taints {
		temporary := slices.ContainsFunc(temporaryTaints, func(prefix string) bool { return strings.HasPrefix(taint.Key, prefix) })
		if !temporary && taint.Effect != corev1.TaintEffectPreferNoSchedule {
			lasting = append(lasting, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
		}
	}
	return lasting
}

// HighlyAvailable reports whether a virtual machine has another worker to move to.
func (c Cluster) HighlyAvailable() bool { return c.WorkerNodes >= 2 }

// DefaultArchitecture prefers an architecture that both workloads and the control plane have. It is "" with no Nodes.
//
// KubeVirt makes it the node selector of each machine that names none. So where no Node has the role of a worker, it is one of
// the hosts'. There the one in use stays for as long as it fits, and also while there is no host.
func (c Cluster) DefaultArchitecture(inUse string) string {
	usable := c.WorkloadArchitectures
	if len(usable) == 0 {
		usable = c.HostArchitectures
		if inUse != "" && (len(usable) == 0 || slices.Contains(usable, inUse)) {
			return inUse
		}
	}
	common := slices.DeleteFunc(slices.Clone(c.ControlPlaneArchitectures), func(a string) bool { return !slices.Contains(usable, a) })
	return cmp.Or(slices.Concat(common, usable, c.ControlPlaneArchitectures)...)
}

// RequiredNodes returns the required node affinity of a placement, or nil.
func RequiredNodes(placement *api.NodePlacement) *corev1.NodeSelector {
	return api.OrZero(api.OrZero(api.OrZero(placement).Affinity).NodeAffinity).RequiredDuringSchedulingIgnoredDuringExecution
}
