package cluster

import (
	"cmp"
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// The operators' names, which are also those of their Deployments and Leases.
const (
	HCO = "hco-operator"
	SSP = "ssp-operator"
	CDI = "cdi-operator"
)

// OperatorNames returns all three.
func OperatorNames() []string { return []string{HCO, SSP, CDI} }

// OperatorState says whether an operator is at work.
type OperatorState string

// The states.
const (
	Running    OperatorState = "Running"
	NotRunning OperatorState = "NotRunning"
	// NotFound means that it has neither a Deployment nor a Lease.
	NotFound OperatorState = "NotFound"
	// Unknown means that the user may not look.
	Unknown OperatorState = "Unknown"
)

// Operator is what there is to say about one.
type Operator struct {
	State OperatorState
	// Why explains any state but Running.
	Why      string
	Deployed bool
	// Trouble is why an operator that runs cannot store a status, in its own words.
	Trouble string
}

// ObserveOperators returns the three operators by name.
func ObserveOperators(ctx context.Context, c client.Reader, namespace string) (map[string]Operator, error) {
	all := map[string]Operator{}
	for _, name := range OperatorNames() {
		key := client.ObjectKey{Namespace: namespace, Name: name}
		lease, deployment, pods := &coordinationv1.Lease{}, &appsv1.Deployment{}, &corev1.PodList{}
		err := errors.Join(client.IgnoreNotFound(c.Get(ctx, key, lease)), client.IgnoreNotFound(c.Get(ctx, key, deployment)))
		if err == nil && deployment.UID != "" {
			err = c.List(ctx, pods, client.InNamespace(namespace), client.MatchingLabels{ownership.NameLabel: name})
		}
		switch {
		case apierrors.IsForbidden(err):
			all[name] = Operator{State: Unknown, Why: "you may not read its Lease, Deployment or pods"}
		case err != nil:
			return nil, err
		default:
			all[name] = judgeOperator(lease, deployment, pods.Items, Now(ctx))
		}
	}
	return all, nil
}

// judgeOperator goes by the Lease rather than by readiness, which HCO withholds while it works on a broken stack.
// An object that does not exist is empty.
func judgeOperator(lease *coordinationv1.Lease, deployment *appsv1.Deployment, pods []corev1.Pod, now time.Time) Operator {
	op := Operator{State: NotRunning, Deployed: deployment.UID != ""}
	switch {
	case op.Deployed && len(pods) == 0:
		op.Why = "its Deployment has no pod"
	case kube.LeaseIsHeld(lease, now), lease.UID == "" && deployment.Status.ReadyReplicas > 0: // Leader election may be off.
		op.State, op.Trouble = Running, lease.Annotations[kube.TroubleAnnotation]
	case lease.UID == "" && !op.Deployed:
		op.State, op.Why = NotFound, "it has no Deployment and no Lease"
	default:
		op.Why = cmp.Or(firstTrouble(pods), "nobody holds its Lease")
	}
	return op
}
