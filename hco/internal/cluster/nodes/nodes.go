// Package nodes keeps the little that HCO needs of each Node, and ignores all else that changes on it.
package nodes

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups="",resources=nodes,verbs=list;watch

// Watch holds the Nodes for the operator.
type Watch struct{ cache.Summaries[summary] }

// summary is all that matters of a Node, so that no other change starts a pass.
type summary struct {
	labels       map[string]string
	taints       []corev1.Taint
	architecture string
}

// NewWatch returns one that fills once its scope is watched.
func NewWatch(c *cache.Cache) Watch {
	shared := &sharedLabels{}
	return Watch{cache.Summarize(c, cache.Scope{Kind: kube.NewKind(corev1.SchemeGroupVersion, "Node")}, func(obj *cache.Object) summary {
		var content struct {
			Metadata struct {
				Name   string            `json:"name"`
				Labels map[string]string `json:"labels"`
			} `json:"metadata"`
			Spec   corev1.NodeSpec `json:"spec"`
			Status struct {
				NodeInfo corev1.NodeSystemInfo `json:"nodeInfo"`
			} `json:"status"`
		}
		_ = obj.Decode(&content) // The API server has stored it from the same types.
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: content.Metadata.Name, Labels: content.Metadata.Labels}, Spec: content.Spec}
		return summary{labels: shared.of(node), taints: topology.LastingTaints(node), architecture: content.Status.NodeInfo.Architecture}
	})}
}

// Describe sums up the Nodes in memory for a HyperConverged.
func (w Watch) Describe(ctx context.Context, hc *hcov1.HyperConverged) (topology.Cluster, error) {
	summaries, err := w.All(ctx)
	if err != nil {
		return topology.Cluster{}, fmt.Errorf("list the Nodes: %w", err)
	}
	nodes := make([]corev1.Node, 0, len(summaries))
	for key, s := range summaries {
		node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: key.Name, Labels: s.labels}, Spec: corev1.NodeSpec{Taints: s.taints}}
		node.Status.NodeInfo.Architecture = s.architecture
		if hc.Spec.Workloads.NodePlacement != nil { // Nothing else looks at a label that holds a Node's name.
			node.Labels = replaceValue(node.Labels, ownName, node.Name)
		}
		nodes = append(nodes, node)
	}
	return topology.Describe(nodes, hc.Spec.Workloads.NodePlacement), nil
}

// Describe is [Watch.Describe] for a caller that asks the API server.
func Describe(ctx context.Context, live client.Reader, hc *hcov1.HyperConverged) (topology.Cluster, error) {
	var list corev1.NodeList
	if err := live.List(ctx, &list); err != nil {
		return topology.Cluster{}, fmt.Errorf("list the Nodes: %w", err)
	}
	return topology.Describe(list.Items, hc.Spec.Workloads.NodePlacement), nil
}
