package machines

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Fate is what becomes of a machine. The zero value means that it runs on as it is.
type Fate string

// The fates.
const (
	// Moves means that it migrates while it runs.
	Moves Fate = "moves"
	// Stops means that it is shut down.
	Stops Fate = "stops"
	// Blocks means that it neither moves nor stops, so that a drain never ends.
	Blocks Fate = "blocks"
	// Stranded means that it runs without virt-handler, and so can be neither stopped, paused nor migrated.
	Stranded Fate = "is stranded"
	// StaysBehind means that it runs on, on an old launcher.
	StaysBehind Fate = "stays behind"
	// Restarts means that it boots on another node, after its own has failed.
	Restarts Fate = "restarts"
	// Replaced means the same for a machine of a replica set, which makes one of another name.
	Replaced Fate = "is replaced"
	// Down means that its node has failed, and that it runs nowhere else.
	Down Fate = "is down"
)

// Outcome is the fate of one machine. Why may be empty where the fate says it all.
type Outcome struct {
	*Machine
	Fate Fate
	Why  string
}

// Outcomes are sorted by namespace and name.
type Outcomes []Outcome

// With returns those that have one of some fates.
func (all Outcomes) With(fates ...Fate) Outcomes {
	return slices.DeleteFunc(slices.Clone(all), func(o Outcome) bool { return !slices.Contains(fates, o.Fate) })
}

// Nodes returns the names of their nodes, sorted.
func (all Outcomes) Nodes() []string {
	nodes := sets.New[string]()
	for _, o := range all {
		nodes.Insert(o.Node)
	}
	return sets.List(nodes)
}

// Explained names the first few, each with its reason.
func (all Outcomes) Explained() string {
	return summarize(all, func(o Outcome) string {
		if o.Why == "" {
			return o.String()
		}
		return o.String() + " (" + o.Why + ")"
	})
}

// Change is something that may be done to a cluster, or happen to it: a [Drain], a [Failure], an [Upgrade], or what [Edit.Among] returns.
type Change interface {
	fate(*room, *Machine) (_ Fate, why string)
}

// Predict returns what a change does to each machine that it affects.
func Predict(f Fleet, change Change) (outcomes Outcomes) {
	placed := make([]*Machine, 0, len(f.Machines))
	for i := range f.Machines {
		if f.Machines[i].IsPlaced() {
			placed = append(placed, &f.Machines[i])
		}
	}
	// The largest are the hardest to find room for.
	slices.SortStableFunc(placed, func(a, b *Machine) int { return cmp.Compare(b.Needs.Requests.Memory(), a.Needs.Requests.Memory()) })
	r := newRoom(f)
	for _, m := range placed {
		if fate, why := change.fate(r, m); fate != "" {
			outcomes = append(outcomes, Outcome{m, fate, why})
		}
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return outcomes
}

// NoChange tells which machines are down or stranded as things are.
type NoChange struct{}

func (NoChange) fate(r *room, m *Machine) (Fate, string) {
	switch node := r.byName[m.Node]; {
	case node == nil:
		return Down, "its node " + m.Node + " has been deleted"
	case node.State() == NodeDown:
		return Down, "its node " + m.Node + " is down"
	case !node.Served:
		return Stranded, "virt-handler does not run on its node " + m.Node
	}
	return "", ""
}
