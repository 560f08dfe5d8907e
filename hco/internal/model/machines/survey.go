package machines

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"keelson.dev/shared/conditions"
)

// Trouble is one thing that is the matter with some nodes or machines. It names a few of them.
type Trouble struct {
	// Name is the same for all of its sort, such as "stranded".
	Name    string
	Count   int
	Message string
	Next    string
	// Fails means that machines are out of service, and that only the cluster's administrator can mend that.
	Fails bool
}

// Survey is a fleet in a few lines.
type Survey struct {
	// Nodes and Machines count them by their states.
	Nodes, Machines               string
	NodeTroubles, MachineTroubles []Trouble
}

// Survey counts the fleet and says what is the matter with it. The methods are KubeVirt's for updating workloads.
func (f Fleet) Survey(methods []string) Survey {
	now := Predict(f, NoChange{})
	waitingForDead, waiting := f.displaced()
	return Survey{
		Nodes: f.countNodes(), Machines: f.countMachines(now),
		NodeTroubles: found(f.downNodes(), f.returnedNodes(), f.nodesInMaintenance()),
		MachineTroubles: found(down(now.With(Down)), stranded(now.With(Stranded)), waitingForDead, waiting,
			Outdated(Predict(f, Upgrade{Methods: methods})), f.pinned(now), awaitingRestart(f.AwaitRestart)),
	}
}

func found(troubles ...Trouble) []Trouble {
	return slices.DeleteFunc(troubles, func(t Trouble) bool { return t.Count == 0 })
}

func (f Fleet) nodesIn(state State) (names []string) {
	for _, node := range f.Nodes {
		if node.State() == state {
			names = append(names, node.Name)
		}
	}
	return names
}

type tally struct {
	count int
	state string
}

// list always shows the first, and the others if they count any.
func list(first tally, others ...tally) string {
	parts := []string{fmt.Sprintf("%d %s", first.count, first.state)}
	for _, each := range others {
		if each.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", each.count, each.state))
		}
	}
	return strings.Join(parts, ", ")
}

func (f Fleet) countNodes() string {
	in := func(state State, words string) tally { return tally{len(f.nodesIn(state)), words} }
	return list(in(NodeReady, "ready"), in(Cordoned, "cordoned"), in(NoHandler, "without virt-handler"), in(OutOfService, "out of service"), in(NodeDown, "down"))
}

func (f Fleet) countMachines(now Outcomes) string {
	var running, starting, failed int
	for i := range f.Machines {
		switch f.Machines[i].Phase {
		case Running:
			running++
		case Failed:
			failed++
		case Succeeded:
		default:
			starting++
		}
	}
	for _, o := range now { // KubeVirt calls them Running for as long as their node is away.
		if o.Phase == Running {
			running--
		} else {
			starting--
		}
	}
	return list(tally{running, "running"}, tally{starting, "starting"}, tally{failed, "failed"},
		tally{len(now.With(Stranded)), "stranded"}, tally{len(now.With(Down)), "down"})
}

// nodeTrouble takes a next step that ends in a command, and gives that the first node.
func nodeTrouble(name string, nodes []string, next string) Trouble {
	if len(nodes) == 0 {
		return Trouble{}
	}
	return Trouble{Name: name, Count: len(nodes), Message: name + ": " + conditions.Summarize(nodes), Next: next + " " + nodes[0]}
}

func (f Fleet) downNodes() Trouble {
	return nodeTrouble("down", f.nodesIn(NodeDown), "bring it back; to see since when it is down: kubectl describe node")
}

func (f Fleet) returnedNodes() Trouble {
	return nodeTrouble("back, but still out of service", f.nodesIn(OutOfService), "let it run pods again: kubectl hco uncordon")
}

func (f Fleet) nodesInMaintenance() Trouble {
	return nodeTrouble("cordoned", f.nodesIn(Cordoned), "when its maintenance is over: kubectl hco uncordon")
}

func down(all Outcomes) Trouble {
	if len(all) == 0 {
		return Trouble{}
	}
	nodes := all.Nodes()
	return Trouble{
		Name: "down", Count: len(all), Fails: true,
		Message: fmt.Sprintf("down with %s, and not restarted: %s", conditions.Summarize(nodes), Names(all)),
		Next:    "bring the node back, or see what could start elsewhere: kubectl hco failover " + nodes[0] + " --dry-run",
	}
}

func stranded(all Outcomes) Trouble {
	if len(all) == 0 {
		return Trouble{}
	}
	nodes := all.Nodes()
	return Trouble{
		Name: "stranded", Count: len(all), Fails: true,
		Message: fmt.Sprintf("without virt-handler on %s, so they can be neither stopped, paused nor migrated: %s", conditions.Summarize(nodes), Names(all)),
		Next: "keep the node in spec.workloads.nodePlacement; if it is in, see why virt-handler fails: " +
			"kubectl get pods -A -l kubevirt.io=virt-handler --field-selector spec.nodeName=" + nodes[0],
	}
}

// Outdated sums up the outcomes of an [Upgrade] that is under way or over.
func Outdated(all Outcomes) Trouble {
	trouble := Trouble{Name: "on an old launcher", Count: len(all)}
	left := all.With(StaysBehind)
	switch moving := len(all) - len(left); {
	case len(all) == 0:
	case len(left) == 0:
		trouble.Message, trouble.Next = "on an old launcher, until KubeVirt has updated them: "+Names(all), "wait"
	default:
		trouble.Message, trouble.Next = "on an old launcher until they are restarted: "+left.Explained(), howToRestart(left[0].NamespacedName)
		if moving > 0 {
			trouble.Message += fmt.Sprintf("; KubeVirt is updating %d others", moving)
		}
	}
	return trouble
}

// displaced returns the machines that a failover or a drain has left without a node, since only their own can take them.
func (f Fleet) displaced() (fromDead, fromOthers Trouble) {
	homes := map[types.NamespacedName]Node{}
	for _, node := range f.Nodes {
		for _, entry := range RecordOf(node.Node) {
			homes[entry.Key()] = node
		}
	}
	var dead, others Outcomes
	for i := range f.Machines {
		m := &f.Machines[i]
		switch home, isDisplaced := homes[m.NamespacedName]; {
		case !isDisplaced || m.Unscheduled == "" || m.Node != "" || home.State() == NodeReady:
		case IsOutOfService(home.Node):
			dead = append(dead, Outcome{Machine: m, Why: home.Name})
		default:
			others = append(others, Outcome{Machine: m, Why: home.Name})
		}
	}
	if len(dead) > 0 {
		fromDead = Trouble{
			Name: "waiting for a dead node", Count: len(dead), Fails: true, Message: "down until their nodes are back in service: " + dead.Explained(),
			Next: "repair the node and boot it; this waits for that: kubectl hco uncordon " + dead[0].Why,
		}
	}
	if len(others) > 0 {
		fromOthers = Trouble{
			Name: "stopped for a maintenance", Count: len(others), Message: "stopped until their nodes' maintenance is over: " + others.Explained(),
			Next: "when it is: kubectl hco uncordon " + others[0].Why,
		}
	}
	return fromDead, fromOthers
}

// pinned leaves out the machines that have worse trouble.
func (f Fleet) pinned(worse Outcomes) Trouble {
	var all Outcomes
	troubled := sets.New(worse.Nodes()...)
	for i := range f.Machines {
		if m := &f.Machines[i]; m.Phase == Running && m.WhyPinned != "" && !troubled.Has(m.Node) {
			all = append(all, Outcome{Machine: m, Why: m.WhyPinned})
		}
	}
	if len(all) == 0 {
		return Trouble{}
	}
	return Trouble{
		Name: "unable to migrate", Count: len(all), Message: "unable to migrate: " + all.Explained(),
		Next: "remove the cause, or plan on a stop in each maintenance: kubectl hco drain " + all[0].Node + " --stop --dry-run",
	}
}

func awaitingRestart(all []types.NamespacedName) Trouble {
	if len(all) == 0 {
		return Trouble{}
	}
	return Trouble{Name: "waiting for a restart", Count: len(all), Message: "edited in a way that takes a restart: " + Names(all), Next: howToRestart(all[0])}
}

// howToRestart is no order, since a restart interrupts someone's work.
func howToRestart(machine types.NamespacedName) string {
	return fmt.Sprintf("ask each owner to restart it when that suits them, as with 'virtctl restart -n %s %s'", machine.Namespace, machine.Name)
}
