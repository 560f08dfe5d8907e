package machines

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
)

var cordon = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// Drain evicts the pods of a node.
type Drain struct {
	// Node is "" to ask of each machine what a drain of its own node would do.
	Node string
	// Stop shuts down what cannot move, provided that it can be started again.
	Stop bool
}

func (d Drain) fate(r *room, m *Machine) (Fate, string) {
	if d.Node != "" && m.Node != d.Node {
		return "", ""
	}
	switch fate, why := (NoChange{}).fate(r, m); {
	case fate != "" && d.Node == "": // It has worse trouble, which is told elsewhere.
		return "", ""
	case fate != "":
		return Blocks, why
	}
	if m.Stopping {
		return "", ""
	}
	fate, why := evict(r, m)
	switch {
	case fate == Moves || !d.Stop:
		return fate, why
	case m.Owner == "":
		return Blocks, why + ", and it has no VirtualMachine that would start it again"
	case tolerate(cordon, m.Needs.Placement.Tolerations...):
		return Blocks, why + ", and it tolerates the cordon, so it might start here again"
	}
	return Stops, why
}

// evict says what KubeVirt does when the machine's pod is evicted.
func evict(r *room, m *Machine) (Fate, string) {
	switch {
	case m.Eviction == External:
		return Moves, "its evictionStrategy is External, so its own controller must move it"
	case m.SurvivesEviction():
	case m.Eviction == Migrate:
		return Blocks, whyPinned(m)
	case m.Eviction == MigrateIfPossible:
		return Stops, whyPinned(m)
	default:
		return Stops, "its evictionStrategy is None"
	}
	if whyNot := r.bookMigration(m); whyNot != "" {
		return Blocks, whyNot
	}
	return Moves, ""
}

// SurvivesEviction reports whether KubeVirt moves the machine when its pod is evicted, and so leaves the pod be.
func (m *Machine) SurvivesEviction() bool {
	return m.Eviction == External || m.Migratable && (m.Eviction == Migrate || m.Eviction == MigrateIfPossible)
}

func whyPinned(m *Machine) string { return cmp.Or(m.WhyPinned, "it has not finished starting") }
