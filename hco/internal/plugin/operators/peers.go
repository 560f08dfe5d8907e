package operators

import (
	"cmp"
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/peeroperator"
)

// Peer is another project's operator, which runs wherever its own manifests put it.
type Peer struct {
	Operator
	Deployment client.ObjectKey
}

// FindVirtOperator returns nil if there is none, or if the user may not look.
func FindVirtOperator(ctx context.Context, c client.Reader) (*Peer, error) {
	return findPeer(ctx, c, peeroperator.KubeVirt)
}

// FindRealCDI does the same for the real cdi-operator, whose Deployment has the same name as the stub's.
func FindRealCDI(ctx context.Context, c client.Reader) (*Peer, error) {
	return findPeer(ctx, c, peeroperator.CDI)
}

// findPeer goes by readiness, since each peer names its Lease in its own way. Of several it prefers one that
// does not run, since a look-alike must not hide that.
func findPeer(ctx context.Context, c client.Reader, operator peeroperator.Operator) (*Peer, error) {
	found, err := operator.Find(ctx, c, "")
	if len(found.Deployments) == 0 {
		return nil, ignoreForbidden(err)
	}
	i := slices.IndexFunc(found.Deployments, func(d appsv1.Deployment) bool { return d.Status.ReadyReplicas == 0 })
	if i < 0 {
		return &Peer{Operator{State: Running, Deployed: true}, client.ObjectKeyFromObject(&found.Deployments[0])}, nil
	}
	down := &found.Deployments[i]
	var pods corev1.PodList
	if err := c.List(ctx, &pods, client.InNamespace(down.Namespace), client.MatchingLabels(down.Spec.Template.Labels)); ignoreForbidden(err) != nil {
		return nil, err
	}
	why := cmp.Or(firstTrouble(pods.Items), "its Deployment has no ready pod")
	return &Peer{Operator{State: NotRunning, Why: why, Deployed: true}, client.ObjectKeyFromObject(down)}, nil
}

func ignoreForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
