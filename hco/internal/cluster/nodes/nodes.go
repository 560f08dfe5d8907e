// Package nodes keeps the little that HCO needs of each Node, and ignores all else that changes on it.
package nodes

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	labels map[string]string
	taints []corev1.Taint
	// system has only the architecture, the kubelet's version and the swap.
	system corev1.NodeSystemInfo
	isDown bool
}

// NewWatch returns one that fills once its scope is watched.
func NewWatch(c *cache.Cache) Watch {
	shared := &sharedLabels{}
	return Watch{cache.Summarize(c, cache.Scope{Kind: kube.Node}, func(obj *cache.Object) summary {
		var content struct {
			Metadata struct {
				Name   string            `json:"name"`
				Labels map[string]string `json:"labels"`
			} `json:"metadata"`
			Spec   corev1.NodeSpec `json:"spec"`
			Status struct {
				NodeInfo   corev1.NodeSystemInfo  `json:"nodeInfo"`
				Conditions []corev1.NodeCondition `json:"conditions"`
			} `json:"status"`
		}
		_ = obj.Decode(&content) // The API server has stored it from the same types.
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: content.Metadata.Name, Labels: content.Metadata.Labels}, Spec: content.Spec}
		node.Status.Conditions = content.Status.Conditions
		reported := content.Status.NodeInfo
		system := corev1.NodeSystemInfo{Architecture: reported.Architecture, KubeletVersion: reported.KubeletVersion, Swap: reported.Swap}
		return summary{labels: shared.of(node), taints: topology.LastingTaints(node), system: system, isDown: topology.IsDown(node)}
	})}
}

// Describe sums up the Nodes in memory for a HyperConverged.
func (w Watch) Describe(ctx context.Context, hc *hcov1.HyperConverged) (topology.Cluster, error) {
	placement := hc.Spec.Workloads.NodePlacement
	nodes, err := w.list(ctx, placement != nil) // Nothing else looks at a label that holds a Node's name.
	return topology.Describe(nodes, placement), err
}

// List returns the Nodes in memory, with their labels and lasting taints.
func (w Watch) List(ctx context.Context) ([]corev1.Node, error) { return w.list(ctx, true) }

func (w Watch) list(ctx context.Context, withOwnNames bool) ([]corev1.Node, error) {
	summaries, err := w.All(ctx)
	if err != nil {
		return nil, fmt.Errorf("list the Nodes: %w", err)
	}
	nodes := make([]corev1.Node, 0, len(summaries))
	for key, s := range summaries {
		node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: key.Name, Labels: s.labels}, Spec: corev1.NodeSpec{Taints: s.taints}}
		node.Status.NodeInfo = s.system
		if s.isDown {
			node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}
		}
		if withOwnNames {
			node.Labels = replaceValue(node.Labels, ownName, node.Name)
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

// Count returns how many Nodes are in memory, and how many of those are down.
func (w Watch) Count(ctx context.Context) (all, down int, _ error) {
	summaries, err := w.All(ctx)
	for _, s := range summaries {
		if s.isDown {
			down++
		}
	}
	return len(summaries), down, err
}
