package cluster

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/decode"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Footprint is the stack's namespaces. None is in both lists.
type Footprint struct {
	// Operators are those in which the stack's own pods run. The first is Keelson's.
	Operators []string
	// Images are those in which SSP keeps golden images and templates.
	Images []string
}

// All returns both lists.
func (f Footprint) All() []string { return slices.Concat(f.Operators, f.Images) }

// FindFootprint goes on after an error, so that a user with few rights still gets the usual namespaces. It returns what it could not search.
func FindFootprint(ctx context.Context, live *Client, namespace string) (_ Footprint, gaps []error) {
	peers := sets.New[string]()
	virtOperator, virtErr := peeroperator.VirtOperator(ctx, live, "")
	peers.Insert(virtOperator.Namespace)
	realCDI, cdiErr := FindPeer(ctx, live, peeroperator.CDI)
	if realCDI != nil {
		peers.Insert(realCDI.Deployment.Namespace)
	}

	s := Snapshot{Namespace: namespace}
	hcErr := ReadHyperConverged(ctx, live, &s)
	hc := s.Decoded()
	kubeVirt, _ := component.Named(component.KubeVirtKind).LastSeen(hc)
	peers.Insert(kubeVirt.Namespace).Delete("", namespace)
	images, imagesErr := FindSSPNamespaces(ctx, live, hc)

	for _, err := range []error{virtErr, cdiErr, hcErr, imagesErr} {
		if err != nil {
			gaps = append(gaps, fmt.Errorf("a namespace of the stack may be missing: %w", err))
		}
	}
	found := Footprint{Operators: append([]string{namespace}, sets.List(peers)...)}
	found.Images = sets.List(sets.New(images...).Delete(found.Operators...))
	return found, gaps
}

// FindSSPNamespaces is sspNamespacesOf for the cluster's SSP resources. With an error, it returns those that the HyperConverged gives.
func FindSSPNamespaces(ctx context.Context, live client.Reader, hc *hcov1.HyperConverged) ([]string, error) {
	found, err := installed.List(ctx, live, component.Named("SSP"), hc, "")
	return sspNamespacesOf(hc, append(found.Foreign, found.Ours)), err
}

// sspNamespacesOf returns those in which SSP may have objects. It goes by the SSP resources among the components,
// and also by the one that the HyperConverged gives, in case that is gone.
func sspNamespacesOf(hc *hcov1.HyperConverged, components []*unstructured.Unstructured) []string {
	namespaces := []string{hc.Namespace, sspv1.GoldenImagesNamespace}
	rendered, _ := component.Named("SSP").Render(component.WithPreviousValues(settings.Input{HyperConverged: hc}, nil)) // A bad spec names none.
	for _, obj := range append(slices.Clip(components), rendered) {
		if obj != nil && obj.GetKind() == "SSP" {
			ssp, _ := decode.Resource[sspv1.SSP](obj)
			namespaces = append(namespaces, ssp.Namespaces()...)
		}
	}
	return namespaces
}

// Pods returns the stack's own pods, and the errors of the namespaces that it could not search.
func (f Footprint) Pods(ctx context.Context, live client.Reader) (pods []corev1.Pod, gaps []error) {
	for _, namespace := range f.All() {
		opts := []client.ListOption{client.InNamespace(namespace)}
		if slices.Contains(f.Images, namespace) { // Only CDI's importers are the stack's there.
			opts = append(opts, client.HasLabels{CDILabel})
		}
		var list corev1.PodList
		if err := live.List(ctx, &list, opts...); err != nil {
			gaps = append(gaps, fmt.Errorf("list the pods in %s: %w", namespace, err))
		}
		pods = append(pods, slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return ProgramOf(pod) == "" })...)
	}
	return pods, gaps
}
