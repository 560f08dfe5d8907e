package maintenance

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plan"
)

// Uncordon is the planned return of a node to service.
type Uncordon struct {
	Report
	api kubernetes.Interface
}

// PlanUncordon writes nothing.
func PlanUncordon(ctx context.Context, c *cluster.Client, name string) (*Uncordon, error) {
	s, err := observe(ctx, c, name)
	if err != nil {
		return nil, err
	}
	u := &Uncordon{Report: reportOn(name, nil)}
	if u.api, err = kubernetes.NewForConfig(c.Config); err != nil {
		return nil, err
	}
	for _, d := range s.displaced {
		if d.awaitStart() != "" || machines.IsOutOfService(s.Node) && d.isStillOn(name) && d.definition.RunStrategy() == machines.Manual {
			u.Machines = append(u.Machines, Line{Namespace: d.Namespace, Name: d.Name, Fate: machines.Restarts})
		}
	}
	for _, step := range u.steps(s) {
		if !step.IsFinished() {
			u.Steps = append(u.Steps, step.What)
		}
	}
	return u, nil
}

// Look reads the site, and returns the steps that remain.
func (u *Uncordon) Look(ctx context.Context, c *cluster.Client) ([]plan.Step, error) {
	s, err := observe(ctx, c, u.Node)
	if err != nil {
		return nil, err
	}
	return u.steps(s), nil
}

// steps keeps the out-of-service taint on a node that is away, since it is what has its volumes detached.
func (u *Uncordon) steps(s site) []plan.Step {
	back := plan.Step{What: "Wait until " + u.Node + " is ready"}
	if topology.IsDown(s.Node) {
		back.Awaits = "it is down: " + topology.Readiness(s.Node).Message
	}
	var rest plan.Step
	if machines.IsOutOfService(s.Node) { // That may have been cut short.
		rest = s.release(u.api)
	}
	return []plan.Step{
		back, rest,
		s.editNode("Let "+u.Node+" run pods again", func(node *corev1.Node) {
			node.Spec.Unschedulable = false
			node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, machines.IsOutOfServiceTaint)
		}),
		awaitStarts("Wait until the machines that were stopped run", s.displaced),
		s.editNode("End the maintenance", func(node *corev1.Node) { delete(node.Annotations, machines.RecordAnnotation) }),
	}
}
