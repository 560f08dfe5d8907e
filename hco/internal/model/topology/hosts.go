package topology

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"keelson.dev/shared/api"
)

// Selected returns the Nodes that a placement's selector and required affinity pick.
func Selected(nodes []corev1.Node, placement api.NodePlacement) []corev1.Node {
	affinity := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{
		Spec: corev1.PodSpec{NodeSelector: placement.NodeSelector, Affinity: placement.Affinity},
	})
	return slices.DeleteFunc(slices.Clone(nodes), func(node corev1.Node) bool {
		matches, _ := affinity.Match(&node) // An affinity that cannot be parsed is reported when the spec is checked.
		return !matches
	})
}

// Hosts returns the selected Nodes whose lasting taints the placement tolerates.
func Hosts(nodes []corev1.Node, placement api.NodePlacement) []corev1.Node {
	return slices.DeleteFunc(Selected(nodes, placement), func(node corev1.Node) bool { return !admits(&node, placement.Tolerations) })
}
