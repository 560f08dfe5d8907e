package topology

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"keelson.dev/shared/api"
)

// SchedulableLabel is on each Node on which virt-handler has run, and is "true" while it does.
const SchedulableLabel = "kubevirt.io/schedulable"

// criticalAddons is the toleration that KubeVirt gives all its own pods.
var criticalAddons = corev1.Toleration{Key: "CriticalAddonsOnly", Operator: corev1.TolerationOpExists}

// controlPlaneTolerations are those of its infrastructure pods while they have no placement.
var controlPlaneTolerations = []corev1.Toleration{
	criticalAddons,
	{Key: rolePrefix + "control-plane", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
	{Key: rolePrefix + "master", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
}

// NodeAffinity joins a placement's selector and required affinity. One that cannot be parsed matches nothing,
// and is reported when the spec is checked.
func NodeAffinity(placement api.NodePlacement) nodeaffinity.RequiredNodeAffinity {
	return nodeaffinity.NewRequiredNodeAffinity(placement.NodeSelector, placement.Affinity)
}

// Selected returns the Nodes that a placement's selector and required affinity pick.
func Selected(nodes []corev1.Node, placement api.NodePlacement) []corev1.Node {
	affinity := NodeAffinity(placement)
	return slices.DeleteFunc(slices.Clone(nodes), func(node corev1.Node) bool {
		matches, _ := affinity.Match(&node)
		return !matches
	})
}

// Hosts returns the selected Nodes whose lasting taints the placement tolerates.
func Hosts(nodes []corev1.Node, placement api.NodePlacement) []corev1.Node {
	return slices.DeleteFunc(Selected(nodes, placement), func(node corev1.Node) bool { return !admits(&node, placement.Tolerations) })
}

// HostsKubeVirt returns the test of whether KubeVirt's own pods run on a Node, given their placement.
func HostsKubeVirt(placement api.NodePlacement) func(*corev1.Node) bool {
	affinity, tolerations := NodeAffinity(placement), append(slices.Clip(placement.Tolerations), criticalAddons)
	return func(node *corev1.Node) bool {
		matches, _ := affinity.Match(node)
		return matches && admits(node, tolerations)
	}
}

// Readiness returns a Node's condition Ready, which is empty until its kubelet has reported.
func Readiness(node *corev1.Node) corev1.NodeCondition {
	for _, c := range node.Status.Conditions {
		if c.Type == corev1.NodeReady {
			return c
		}
	}
	return corev1.NodeCondition{}
}

// IsDown reports whether a Node's kubelet is silent, or says that it cannot run pods.
// One that is still joining says so too, but has never run virt-handler.
func IsDown(node *corev1.Node) bool {
	_, hasRunHandler := node.Labels[SchedulableLabel]
	status := Readiness(node).Status
	return status == corev1.ConditionUnknown || status == corev1.ConditionFalse && hasRunHandler
}

// HasSwap goes by what the kubelet reports, which it does from Kubernetes 1.33.
func HasSwap(node *corev1.Node) bool {
	return api.OrZero(api.OrZero(node.Status.NodeInfo.Swap).Capacity) > 0
}
