package machines

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// OutOfServiceTaint has Kubernetes delete a dead node's pods and detach their volumes, without a word from its kubelet.
var OutOfServiceTaint = corev1.Taint{Key: corev1.TaintNodeOutOfService, Value: "nodeshutdown", Effect: corev1.TaintEffectNoExecute}

// ToleratesTaint is why a machine stays bound to its dead node.
const ToleratesTaint = "it tolerates the out-of-service taint"

// Failure is the loss of a node, which is then given the [OutOfServiceTaint].
type Failure struct{ Node string }

func (f Failure) fate(r *room, m *Machine) (Fate, string) {
	staysForEver := func(t corev1.Toleration) bool {
		return t.TolerationSeconds == nil && tolerate(OutOfServiceTaint, t)
	}
	switch {
	case m.Node != f.Node || m.RunStrategy == Halted:
		return "", ""
	case slices.ContainsFunc(m.Needs.Placement.Tolerations, staysForEver):
		return Down, ToleratesTaint
	case m.Owner == "":
		return Down, "it has no VirtualMachine that would start it again"
	case m.RunStrategy == Once:
		return Down, "its runStrategy is Once"
	}
	if whyNot := r.book(m, m.Needs.Placement); whyNot != "" {
		return Down, whyNot
	}
	if m.Owner != VirtualMachineKind {
		return Replaced, ""
	}
	return Restarts, ""
}

// Fullest returns the name of the node whose machines have asked for the most memory, or "" if no node that is up has a machine.
func (f Fleet) Fullest() string {
	counts := f.CountByNode()
	var fullest Node
	for _, node := range f.Nodes {
		if counts[node.Name] == 0 || node.State() == NodeDown {
			continue
		}
		more := node.RequestedByMachines.Memory() - fullest.RequestedByMachines.Memory()
		if fullest.Node == nil || more > 0 || more == 0 && counts[node.Name] > counts[fullest.Name] {
			fullest = node
		}
	}
	if fullest.Node == nil {
		return ""
	}
	return fullest.Name
}

// CountByNode returns how many machines each node holds.
func (f Fleet) CountByNode() map[string]int {
	counts := map[string]int{}
	for i := range f.Machines {
		if f.Machines[i].IsPlaced() {
			counts[f.Machines[i].Node]++
		}
	}
	return counts
}
