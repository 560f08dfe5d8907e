package cluster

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

// PeerOperator is another project's operator, which runs wherever its own manifests put it.
type PeerOperator struct {
	Operator
	Deployment client.ObjectKey
}

// FindPeer returns nil if there is none, or if the user may not look. It goes by readiness, since each peer names its Lease
// in its own way. Of several it prefers one that does not run, since a look-alike must not hide that.
func FindPeer(ctx context.Context, c client.Reader, operator peeroperator.Operator) (*PeerOperator, error) {
	found, err := operator.Find(ctx, c, "")
	if len(found.Deployments) == 0 {
		return nil, ignoreForbidden(err)
	}
	i := slices.IndexFunc(found.Deployments, func(d appsv1.Deployment) bool { return d.Status.ReadyReplicas == 0 })
	if i < 0 {
		return &PeerOperator{Operator{State: Running, Deployed: true}, client.ObjectKeyFromObject(&found.Deployments[0])}, nil
	}
	down := &found.Deployments[i]
	var pods corev1.PodList
	err = c.List(ctx, &pods, client.InNamespace(down.Namespace), client.MatchingLabels(down.Spec.Template.Labels))
	if ignoreForbidden(err) != nil {
		return nil, err
	}
	why := cmp.Or(firstTrouble(pods.Items), "its Deployment has no ready pod")
	return &PeerOperator{Operator{State: NotRunning, Why: why, Deployed: true}, client.ObjectKeyFromObject(down)}, nil
}

func ignoreForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
