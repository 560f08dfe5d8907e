package smoke

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Stack is what a test needs to know of the cluster.
type Stack struct {
	// HasStub means that the golden images hold no data.
	HasStub bool
	Nodes   Nodes
	images  []golden.Image
}

// Observe refuses a cluster in which no virtual machine can run.
func Observe(ctx context.Context, c client.Reader, namespace string) (Stack, error) {
	hc, err := stored.Get(ctx, c, stored.Key(namespace))
	if kube.IsAbsent(err) {
		return Stack{}, plan.Refuse("there is no HyperConverged in the namespace %s: run 'kubectl hco install'", namespace)
	}
	if err != nil {
		return Stack{}, err
	}
	err = c.List(ctx, machineKind.EmptyList(), client.InNamespace(namespace), client.Limit(1))
	if kube.IsAbsent(err) {
		return Stack{}, plan.Refuse("KubeVirt is not running: see 'kubectl hco status', or %s", health.InstallKubeVirt)
	}
	if err != nil {
		return Stack{}, err
	}
	kubeVirt, err := installed.Find(ctx, c, component.Named(component.KubeVirtKind), hc.HyperConverged, "")
	if err != nil {
		return Stack{}, err
	}
	nodes := nodesOf(cmp.Or(kubeVirt.Ours, &unstructured.Unstructured{}))
	cdi := component.Named("CDI")
	found, err := installed.Find(ctx, c, cdi, hc.HyperConverged, "")
	hasStub := found.Ours != nil && cdi.Report(found.Ours).IsKeelsons()
	return Stack{HasStub: hasStub, Nodes: nodes, images: golden.Of(hc.HyperConverged)}, err
}

// ReadyImage returns the DataSource of a golden image that can be booted now. It is zero if there is none.
func (s Stack) ReadyImage(ctx context.Context, c client.Reader) (client.ObjectKey, error) {
	if s.HasStub {
		return client.ObjectKey{}, nil
	}
	for _, image := range slices.Backward(s.images) { // Of the built-in images, the last by name is the smallest.
		if image.DataSource.Namespace != sspv1.GoldenImagesNamespace { // Only there may a new namespace clone from.
			continue
		}
		err := image.Check(ctx, c)
		if !errors.As(err, &golden.Pending{}) {
			return image.DataSource, err
		}
	}
	return client.ObjectKey{}, nil
}
