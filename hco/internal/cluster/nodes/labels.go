package nodes

import (
	"maps"
	"sync"

	corev1 "k8s.io/api/core/v1"
)

// ownName stands for a Node's name in its cached labels. No label can have this value.
const ownName = "$name"

// sharedLabels lets alike Nodes share one map. KubeVirt gives each hundreds of labels, but a cluster has few sorts of Node.
type sharedLabels struct {
	mu     sync.Mutex
	recent [64]map[string]string
	next   int
}

// of returns a Node's labels with ownName for its name. They must not be changed.
func (s *sharedLabels) of(node *corev1.Node) map[string]string {
	labels := replaceValue(node.Labels, node.Name, ownName)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, known := range s.recent {
		if maps.Equal(known, labels) {
			return known
		}
	}
	s.recent[s.next], s.next = labels, (s.next+1)%len(s.recent)
	return labels
}

// replaceValue returns a copy of the labels. It spares those of the architecture, after which a Node may be named.
func replaceValue(labels map[string]string, old, with string) map[string]string {
	replaced := maps.Clone(labels)
	for key, value := range replaced {
		if value == old && key != corev1.LabelArchStable {
			replaced[key] = with
		}
	}
	return replaced
}
