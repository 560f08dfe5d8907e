package maintenance

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plan"
)

// DrainOptions are what the user allows a drain to do.
type DrainOptions struct {
	// Stop shuts down the machines that cannot move.
	Stop bool
	// Force and DeleteEmptyDirData are kubectl's, and concern only the other pods.
	Force, DeleteEmptyDirData bool
}

// Drain is a planned one.
type Drain struct {
	Report
	evictor evictor
	// stops are the machines that the user has been shown as stopping. No other is ever stopped.
	stops machines.Outcomes
}

// PlanDrain writes nothing. The function is given a line about each pod while the drain runs.
func PlanDrain(ctx context.Context, c *cluster.Client, name string, opts DrainOptions, progress func(string)) (*Drain, error) {
	s, err := observe(ctx, c, name)
	if err != nil {
		return nil, err
	}
	if topology.IsDown(s.Node) {
		return nil, plan.Refuse("%s is down, so nothing can be moved off it\nnext: kubectl hco failover %[1]s --dry-run", name)
	}
	outcomes, err := predict(ctx, c, name, machines.Drain{Node: name, Stop: opts.Stop})
	if err != nil {
		return nil, err
	}
	api, err := kubernetes.NewForConfig(c.Config)
	if err != nil {
		return nil, err
	}
	d := &Drain{Report: reportOn(name, outcomes), evictor: evictor{api: api, node: name, options: opts, progress: progress}, stops: outcomes.With(machines.Stops)}
	d.Obstacles = obstacles(outcomes, opts.Stop)
	return d, d.evictor.at(s).preview(ctx, &d.Report)
}

func obstacles(outcomes machines.Outcomes, mayStop bool) []string {
	switch stuck := outcomes.With(machines.Blocks, machines.Stops); {
	case !mayStop && len(stuck) > 0:
		return []string{machines.Count(len(stuck), "machine") + " cannot move: remove the cause, or give --stop to shut down what cannot, and have it started again"}
	case len(outcomes.With(machines.Blocks)) > 0:
		return []string{"even with --stop, the drain would wait for " + machines.Names(outcomes.With(machines.Blocks))}
	}
	return nil
}

// Look reads the site, and returns the steps that remain.
func (d *Drain) Look(ctx context.Context, c *cluster.Client) ([]plan.Step, error) {
	s, err := observe(ctx, c, d.Node)
	if err != nil {
		return nil, err
	}
	return d.steps(s), nil
}

// steps moves machines before it stops any, so that a drain which fails has cost no guest its uptime.
// The other pods go last, since KubeVirt's own and the storage's are among them.
func (d *Drain) steps(s site) []plan.Step {
	steps := []plan.Step{s.editNode("Cordon "+d.Node, func(node *corev1.Node) {
		machines.DropStaleRecord(node)
		machines.AddToRecord(node, d.stops)
		node.Spec.Unschedulable = true
	}), d.move(s)}
	if len(d.stops) > 0 {
		steps = append(steps, d.stop(s))
	}
	return append(steps, plan.Step{What: "Evict the other pods", Writes: []plan.Write{d.evictor.at(s).evictAll()}, Once: "evict", IsFinal: isFinal})
}

func (d *Drain) isToStop(uid types.UID) bool {
	return slices.ContainsFunc(d.stops, func(o machines.Outcome) bool { return o.UID == uid })
}

func (d *Drain) move(s site) plan.Step {
	step := plan.Step{What: "Move the machines", IsFinal: isFinal}
	launchers := guests.Launchers(s.pods)
	var reasons []string
	for _, m := range s.Machines {
		pod := launchers[m.UID]
		switch {
		case !m.IsPlaced() || d.isToStop(m.UID):
			continue
		case m.Stopping || m.Evicted || pod == nil || m.Phase != machines.Running:
		case !m.SurvivesEviction():
			step.Err = plan.Refuse("%s cannot move, and the plan did not stop it: run the drain again to see why", m)
		default:
			step.Writes = append(step.Writes, d.evictor.evacuate(pod))
		}
		reasons = append(reasons, m.String()+" "+progressOf(m))
	}
	for _, m := range s.Incoming {
		reasons = append(reasons, m.String()+" is migrating to this node, and moves on afterwards")
	}
	slices.Sort(reasons)
	step.Awaits = waitingFor(reasons)
	return step
}

func progressOf(m machines.Machine) string {
	switch {
	case m.Stopping:
		return "is shutting down"
	case m.Phase != machines.Running:
		return "is still starting"
	case m.Migration.Active:
		return "migrates to " + m.Migration.Target
	case m.Migration.Failure != "":
		return "is tried again, after a migration that failed: " + m.Migration.Failure
	case m.Eviction == machines.External:
		return "waits for its own controller"
	}
	return "waits for its turn, or for a node"
}

func (d *Drain) stop(s site) plan.Step {
	step := plan.Step{What: "Stop the machines that cannot move", IsFinal: isFinal}
	var reasons []string
	for _, each := range s.displaced {
		// One that has shut itself down since the plan is no longer in the way.
		if d.isToStop(each.UID) && each.isStillOn(d.Node) && (each.instance.Stopping || !each.instance.HasEnded()) {
			step.Writes = append(step.Writes, each.restart(d.evictor.api)...)
			reasons = append(reasons, each.Key().String()+" is shutting down")
		}
	}
	step.Awaits = waitingFor(reasons)
	return step
}
