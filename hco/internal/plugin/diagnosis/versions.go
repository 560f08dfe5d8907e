package diagnosis

import "fmt"

// Expecting calls a stack unhealthy until it reports these versions: its own, and its components' by kind.
// Until a new operator has begun its rollout, the old version looks healthy.
func (n Node) Expecting(own string, components map[string]string) Node {
	for i, child := range n.Children {
		n.Children[i] = child.expecting(components[child.Name])
	}
	n = n.expecting(own)
	for _, child := range n.Children {
		n.Healthy = n.Healthy && child.Healthy
	}
	return n
}

func (n Node) expecting(version string) Node {
	if n.Healthy && version != "" && n.Version != version {
		n.State, n.Healthy = "Upgrading", false
		n.Problems = []Problem{{fmt.Sprintf("it is not at %s yet", version), "wait; if it lasts, see its operator's log"}}
	}
	return n
}
