package machines

import (
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/api"
)

// room plays the scheduler, as far as selectors, taints, local volumes and requests go. It knows nothing of affinity between pods.
type room struct {
	byName map[string]*Node
	// open are the nodes that take machines.
	open          []opening
	failedUpdates map[types.NamespacedName]string
}

type opening struct {
	*Node
	free Resources
}

func newRoom(f Fleet) *room {
	r := &room{byName: make(map[string]*Node, len(f.Nodes)), failedUpdates: f.FailedUpdates}
	for i := range f.Nodes {
		node := &f.Nodes[i]
		r.byName[node.Name] = node
		if node.State() == NodeReady {
			r.open = append(r.open, opening{node, node.Free()})
		}
	}
	return r
}

// bookMigration is book for a guest that keeps running. One that is on its way has its room already.
func (r *room) bookMigration(m *Machine) (whyNot string) {
	hasTarget := func(o opening) bool { return o.Name != m.Node && o.Targets.Has(m.UID) }
	if m.Migration.Active || len(m.Needs.Requests) > 0 && slices.ContainsFunc(r.open, hasTarget) {
		return ""
	}
	placement := m.Needs.Placement
	if len(m.Needs.SameCPU) > 0 {
		placement.NodeSelector = labels.Merge(placement.NodeSelector, m.Needs.SameCPU)
	}
	return r.book(m, placement)
}

// book gives a machine's requests to the other node that suits it and has the most memory free. If there is none, it says why.
func (r *room) book(m *Machine, placement api.NodePlacement) (whyNot string) {
	whyNot = "no other node is ready for machines"
	affinity := topology.NodeAffinity(placement)
	var best *opening
	var closest rank
	for i := range r.open {
		candidate := &r.open[i]
		if candidate.Name == m.Node {
			continue
		}
		why, rank := candidate.refuses(m, affinity)
		switch {
		case rank == fits && len(m.Needs.Requests) == 0: // There is nothing to book, and a large fleet is spared the search.
			return ""
		case rank == fits && (best == nil || candidate.free.Memory() > best.free.Memory()):
			best = candidate
		case rank > closest:
			whyNot, closest = why, rank
		}
	}
	if best == nil {
		return whyNot
	}
	best.free.subtract(m.Needs.Requests)
	return ""
}

func tolerate(taint corev1.Taint, tolerations ...corev1.Toleration) bool {
	return schedulinghelpers.TolerationsTolerateTaint(logr.Discard(), tolerations, &taint, true)
}

// rank says how close a node comes to taking a machine. The closest tells the most about what to mend.
type rank int

const (
	cannotReachDisk rank = iota + 1
	doesNotMatch
	isFull
	fits
)

func (o opening) refuses(m *Machine, affinity nodeaffinity.RequiredNodeAffinity) (why string, _ rank) {
	for _, volume := range m.Needs.Volumes {
		if reaches, _ := schedulinghelpers.MatchNodeSelectorTerms(o.Node.Node, volume.Nodes); !reaches {
			return "no other node that is ready can reach its disk " + volume.Claim, cannotReachDisk
		}
	}
	repels := func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !tolerate(taint, m.Needs.Placement.Tolerations...)
	}
	if matches, _ := affinity.Match(o.Node.Node); !matches || slices.ContainsFunc(o.Spec.Taints, repels) {
		return "no other node matches its selector, affinity, tolerations and processor", doesNotMatch
	}
	switch short := o.free.shortOf(m.Needs.Requests); short {
	case "":
		return "", fits
	case corev1.ResourceMemory:
		return "no other node has " + GiB(m.Needs.Requests.Memory()) + " of memory free", isFull
	default:
		return "no other node has enough " + string(short) + " free", isFull
	}
}
