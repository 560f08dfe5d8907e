package removal

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/stored"
	"keelson.dev/hco/internal/upstream"
	"keelson.dev/shared/kube"
)

// RunByUpstream names upstream's operator if the stack is that one's, or returns "". It is so even while
// that is scaled to nothing, until Keelson has taken the HyperConverged on.
func (c Cluster) RunByUpstream(ctx context.Context) (string, error) {
	var deployments appsv1.DeploymentList
	if err := c.Client.List(ctx, &deployments, client.InNamespace(c.Namespace)); err != nil {
		return "", err
	}
	hc, err := stored.Find(ctx, c.Client, stored.Key(c.Namespace))
	if err != nil {
		return "", err
	}
	isKeelsons := hc != nil && len(stored.Decode(hc).Status.Components) > 0
	for _, d := range deployments.Items {
		// Under OLM its Deployment has the name of ours.
		isUpstreams := d.Name == upstream.Operator || d.Spec.Selector.MatchLabels["name"] == upstream.Operator
		if isUpstreams && (!isKeelsons || ptr.Deref(d.Spec.Replicas, 1) > 0) {
			return kube.Name(upstream.DeploymentKind.Kind, &d), nil
		}
	}
	return "", nil
}
