// Package nodes keeps the little that HCO needs of each Node, and ignores all else that changes on it.
package nodes

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/topology"
)

// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch

// NewTrim returns the cache's transform. It leaves a Node its labels, its lasting taints and its architecture.
func NewTrim() toolscache.TransformFunc {
	shared := &sharedLabels{}
	return func(obj any) (any, error) {
		node, ok := obj.(*corev1.Node)
		if !ok {
			return obj, nil
		}
		return &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: node.Name, ResourceVersion: node.ResourceVersion, Labels: shared.of(node)},
			Spec:       corev1.NodeSpec{Taints: topology.LastingTaints(node)},
			Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{Architecture: node.Status.NodeInfo.Architecture}},
		}, nil
	}
}

// Changed passes an update only if it could change what Describe returns.
var Changed = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	before, _ := e.ObjectOld.(*corev1.Node)
	after, _ := e.ObjectNew.(*corev1.Node)
	return !maps.Equal(before.Labels, after.Labels) || !slices.Equal(before.Spec.Taints, after.Spec.Taints) ||
		before.Status.NodeInfo.Architecture != after.Status.NodeInfo.Architecture
}}

// Describe sums up the cached Nodes for a HyperConverged.
func Describe(ctx context.Context, cache client.Reader, hc *hcov1.HyperConverged) (topology.Cluster, error) {
	var list corev1.NodeList
	if err := cache.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return topology.Cluster{}, fmt.Errorf("list the Nodes: %w", err)
	}
	if hc.Spec.Workloads.NodePlacement != nil { // Nothing else looks at a label that holds a Node's name.
		for i, node := range list.Items {
			list.Items[i].Labels = replaceValue(node.Labels, ownName, node.Name)
		}
	}
	return topology.Describe(list.Items, hc.Spec.Workloads.NodePlacement), nil
}
