// Package maintenance plans what an administrator does with one node: a drain, a failover, and the return from either.
// No plan edits a VirtualMachine, so none is undone by Git, and none leaves a machine off if it is cut short.
package maintenance

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
)

// site is a node and what concerns it, as of one look.
type site struct {
	Node *corev1.Node
	pods []corev1.Pod
	guests.Presence
	// displaced are the machines in its record.
	displaced []displaced
}

// displaced is what has become of a machine in the record. Either object may be nil.
type displaced struct {
	machines.Entry
	instance   *machines.Machine
	definition *guests.Definition
}

// observe reads a site.
func observe(ctx context.Context, c client.Reader, name string) (s site, err error) {
	if s.Node, err = getNode(ctx, c, name); err != nil {
		return s, err
	}
	if s.pods, err = cluster.PodsOn(ctx, c, name); err != nil {
		return s, err
	}
	if s.Presence, err = guests.OnNode(ctx, c, name, s.pods); err != nil {
		return s, err
	}
	for _, e := range machines.RecordOf(s.Node) {
		d := displaced{Entry: e}
		// KubeVirt makes the new instance before it drops the request to start one, so this order misses neither.
		if d.definition, err = guests.FindDefinition(ctx, c, e.Key()); err != nil {
			return s, err
		}
		if d.instance, err = guests.Find(ctx, c, e.Key()); err != nil {
			return s, err
		}
		s.displaced = append(s.displaced, d)
	}
	return s, nil
}

func getNode(ctx context.Context, c client.Reader, name string) (*corev1.Node, error) {
	node := &corev1.Node{}
	found, err := kube.Get(ctx, c, kube.Node, client.ObjectKey{Name: name}, node)
	if err == nil && !found {
		err = plan.Refuse("there is no node %q: 'kubectl hco nodes' lists them", name)
	}
	return node, err
}

// predict holds the machines of one node against the room on all others.
func predict(ctx context.Context, c *cluster.Client, node string, change machines.Change) (machines.Outcomes, error) {
	kubeVirt, err := cluster.ObserveKubeVirt(ctx, c)
	if err != nil && !kube.IsAbsent(err) {
		return nil, err
	}
	onNode, err := cluster.MachinesOn(ctx, c, node)
	if len(onNode) == 0 || err != nil {
		return nil, err
	}
	fleet, err := kubeVirt.Fleet(ctx, c, cluster.Requests)
	fleet.Machines = onNode
	return machines.Predict(fleet, change), err
}

// isStillOn reports whether the instance in the record has neither gone nor moved. One that never started names no node.
func (d displaced) isStillOn(node string) bool {
	return d.instance != nil && d.instance.UID == d.UID && cmp.Or(d.instance.Node, node) == node
}

// awaitStart says why the machine has yet to run again, or "" if it does, or if nothing is going to start it.
func (d displaced) awaitStart() string {
	switch m, strategy := d.instance, d.definition.RunStrategy(); {
	case strategy == machines.Halted:
		return ""
	case m == nil && strategy != machines.Always && !d.definition.HasRequests():
		return ""
	case m == nil:
		return "has no new instance yet"
	case m.Stopping || m.HasEnded() && d.definition.HasRequests():
		return "is being stopped"
	case m.Unscheduled != "":
		return "finds no node: " + m.Unscheduled
	case m.Phase == machines.Failed && (strategy == machines.Always || strategy == machines.RerunOnFailure):
		return "has failed, and is started again"
	case m.Phase != machines.Running && !m.HasEnded():
		return "is starting"
	}
	return ""
}

// waitingFor joins the reasons of some machines, each of which begins with the machine's name.
func waitingFor(reasons []string) string {
	if len(reasons) == 0 {
		return ""
	}
	return fmt.Sprintf("%d left: %s", len(reasons), conditions.Summarize(reasons))
}

// isFinal adds to the runner's rule that a missing right does not come by waiting.
func isFinal(err error) bool { return apierrors.IsForbidden(err) || apierrors.IsInvalid(err) }

// editNode returns a step that is finished once the node is as wanted.
func (s site) editNode(what string, change func(*corev1.Node)) plan.Step {
	return plan.Step{What: what, Writes: plan.Edit(s.Node, change), IsFinal: isFinal}
}
