package removal

import (
	"cmp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/kube"
)

// Release is the removal that a Helm release does. It has few rights, and so leaves the stack's clean-up to the operators.
type Release struct {
	// OwnsStack means that the HyperConverged is deleted. Otherwise only one that is being deleted is waited for.
	OwnsStack bool
	Operators []string
	// Leftovers are other objects that Helm does not know of. They need not be readable.
	Leftovers plan.Inventory
}

// Query returns what the plan needs.
func (r Release) Query(namespace string) cluster.Query {
	// The webhook may be down, and a deletion that was accepted cannot be taken back.
	isGuarded := func(s cluster.Snapshot) bool { return r.deletes(s) && component.WorkloadsBlockDeletion(s.Decoded()) }
	return cluster.Query{Namespace: namespace, Parts: []cluster.Part{
		cluster.ReadHyperConverged, cluster.If(isGuarded, cluster.ReadWorkloads), plan.Named(kube.Deployment, namespace, r.Operators...).Read(),
	}}
}

func (r Release) deletes(s cluster.Snapshot) bool {
	return r.OwnsStack && s.HyperConverged != nil && !kube.Deleting(s.HyperConverged)
}

// Plan ends the operators' pods before it deletes their Leases and Secrets, which they would otherwise make again.
func (r Release) Plan(s cluster.Snapshot) []plan.Step {
	leftovers := plan.Deletion("Remove what Helm does not know of", slices.Concat(r.Leftovers, plan.SelfMade(s.Namespace, r.Operators...)))
	leftovers.Once = "leftovers"
	return []plan.Step{r.removeStack(s), plan.Deletion("Stop the operators", plan.Named(kube.Deployment, s.Namespace, r.Operators...).In(s)), leftovers}
}

func (r Release) removeStack(s cluster.Snapshot) plan.Step {
	step := plan.Step{What: "Remove the HyperConverged", IsFinal: func(err error) bool { return !apierrors.IsConflict(err) }}
	switch hc := s.HyperConverged; {
	case hc != nil && kube.Deleting(hc):
		step.Awaits = "hco-operator has not begun to remove it"
		if c := conditions.Find(conditions.Of(hc), hcov1.ConditionProgressing); c.Status == metav1.ConditionTrue {
			step.Awaits = cmp.Or(c.Message, "hco-operator is removing it")
		}
	case !r.deletes(s):
	case len(s.Workloads) > 0:
		step.Err = plan.Refuse("nothing was deleted, because %s", stored.WordingOf(hc).Text(s.Workloads.Advice()))
	default:
		step.Writes = []plan.Write{plan.Delete(hc, finalizer.DeletePreconditions(hc))}
	}
	return step
}
