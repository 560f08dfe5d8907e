package api

import corev1 "k8s.io/api/core/v1"

// NodePlacement chooses the nodes that a group of pods may run on.
type NodePlacement struct {
	// NodeSelector keeps the pods to nodes that carry all of these labels.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Affinity draws the pods to, or keeps them from, certain nodes and other pods.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// Tolerations let the pods run on nodes with matching taints.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}
