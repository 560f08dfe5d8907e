package harness

import (
	"context"

	corev1 "k8s.io/api/core/v1"
)

// backend is what differs between a sandbox and kind. But for ready, its methods fail the test themselves.
type backend interface {
	// start runs the operators as Cluster.deployments says, and waits until they lead.
	start(ops []Operator)
	// stop ends an operator gracefully, and waits until it is gone.
	stop(op Operator)
	isRunning(op Operator) bool
	// ready returns nil if the operator runs and all its replicas pass /readyz.
	ready(ctx context.Context, op Operator) error
	// awaitPass calls nudge, and sees to it that the operator's main controller is there to answer.
	awaitPass(op Operator, nudge func())

	// setClaimPhase makes a claim Bound, or a bound one Lost.
	setClaimPhase(pvc *corev1.PersistentVolumeClaim, phase corev1.PersistentVolumeClaimPhase)
	// apiServerURL is where the API server can reach itself.
	apiServerURL() string
	kubeconfig() string
}
