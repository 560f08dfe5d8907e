package machines

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/topology"
)

// HeartbeatAnnotation holds the time at which virt-handler last wrote to its Node.
const HeartbeatAnnotation = "kubevirt.io/heartbeat"

// Node is one, as the machines see it.
type Node struct {
	*corev1.Node
	// Served means that virt-handler is at work there.
	Served bool
	// Requested is what its pods have asked for, and RequestedByMachines the machines' share. Both are nil unless the pods have been read.
	Requested, RequestedByMachines Resources
	// Targets are the machines for which a migration has made a pod there.
	Targets sets.Set[types.UID]
}

// NodesOf goes by virt-handler's pods: whether each is ready, by the name of its node.
// If none is known, it goes by KubeVirt's label, which lags five minutes behind a crash.
func NodesOf(nodes []corev1.Node, handlers map[string]bool) []Node {
	all := make([]Node, len(nodes))
	for i := range nodes {
		all[i] = Node{Node: &nodes[i], Served: handlers[nodes[i].Name]}
		if len(handlers) == 0 {
			all[i].Served = nodes[i].Labels[topology.SchedulableLabel] == "true"
		}
	}
	return all
}

// State is the one thing to know about a node.
type State string

// The states. A node has the first that applies.
const (
	NodeDown     State = "Down"
	OutOfService State = "OutOfService"
	NoHandler    State = "NoVirtHandler"
	Cordoned     State = "Cordoned"
	NodeReady    State = "Ready"
)

// State returns the node's.
func (n Node) State() State {
	switch {
	case topology.IsDown(n.Node):
		return NodeDown
	case IsOutOfService(n.Node):
		return OutOfService
	case !n.Served:
		return NoHandler
	case n.Spec.Unschedulable:
		return Cordoned
	}
	return NodeReady
}

// IsOutOfService reports whether Kubernetes has been told that the node is powered off.
func IsOutOfService(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Spec.Taints, IsOutOfServiceTaint)
}

// IsOutOfServiceTaint reports whether a taint is the one that says so.
func IsOutOfServiceTaint(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeOutOfService }

// Device names the one under /dev that a KubeVirt with these hypervisors runs machines on.
func Device(hypervisors []hcov1.Hypervisor) string {
	if slices.Contains(hypervisors, hcov1.Hypervisor{Name: "hyperv-direct"}) {
		return "mshv"
	}
	return "kvm"
}

// Offers reports whether virt-handler has found a device on a node.
func Offers(node *corev1.Node, device string) bool {
	offered := node.Status.Allocatable[corev1.ResourceName("devices.kubevirt.io/"+device)]
	return !offered.IsZero()
}

// Free returns what no pod has asked for.
func (n Node) Free() Resources {
	free := ResourcesOf(n.Status.Allocatable)
	free.subtract(n.Requested)
	return free
}
