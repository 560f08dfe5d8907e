package operators

import (
	"cmp"
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/virtoperator"
	"keelson.dev/shared/ownership"
)

// Peer is another project's operator, which runs wherever its own manifests put it.
type Peer struct {
	Operator
	Deployment client.ObjectKey
}

// FindVirtOperator returns nil if there is none, or if the user may not look.
func FindVirtOperator(ctx context.Context, c client.Reader) (*Peer, error) {
	return findPeer(ctx, c, virtoperator.Label)
}

// FindRealCDI does the same for the real cdi-operator, whose Deployment has the same name as the stub's.
func FindRealCDI(ctx context.Context, c client.Reader) (*Peer, error) {
	return findPeer(ctx, c, client.MatchingFields{"metadata.name": CDI})
}

// findPeer goes by readiness, since each peer names its Lease in its own way. It prefers one that runs.
func findPeer(ctx context.Context, c client.Reader, selector client.ListOption) (found *Peer, err error) {
	var deployments appsv1.DeploymentList
	if err := c.List(ctx, &deployments, selector); err != nil {
		return nil, ignoreForbidden(err)
	}
	for _, d := range deployments.Items {
		if d.Spec.Template.Labels[ownership.NameLabel] == CDI {
			continue // That is the stub.
		}
		found = &Peer{Operator{State: Running, Deployed: true}, client.ObjectKeyFromObject(&d)}
		if d.Status.ReadyReplicas > 0 {
			break
		}
		var pods corev1.PodList
		if err := c.List(ctx, &pods, client.InNamespace(d.Namespace), client.MatchingLabels(d.Spec.Template.Labels)); ignoreForbidden(err) != nil {
			return nil, err
		}
		found.State, found.Why = NotRunning, cmp.Or(firstTrouble(pods.Items), "its Deployment has no ready pod")
	}
	return found, nil
}

func ignoreForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
