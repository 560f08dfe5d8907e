package diagnosis

import (
	"fmt"
	"slices"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/health"
)

// namedPods keeps the output short when virt-handler fails on every node.
const namedPods = 5

// describeKubeVirt adds what KubeVirt's own status leaves out. It calls itself ready on its old pods
// while the new ones cannot be scheduled, and never says which pod a rollout failed on.
func (n *Node) describeKubeVirt(c hcov1.ComponentStatus, seen Observation) {
	switch {
	case !seen.KubeVirtMissing:
	case c.State == hcov1.ComponentNotInstalled:
		n.Notes = append(n.Notes, "no virtual machine (VM) can run without KubeVirt", health.InstallKubeVirt)
	case len(n.Problems) > 0 && c.State != hcov1.ComponentDeleting:
		n.Notes = append(n.Notes, "no virtual machine (VM) can run without KubeVirt")
	}

	troubles := slices.DeleteFunc(slices.Clone(seen.KubeVirtPods), func(t cluster.PodTrouble) bool {
		return c.State == hcov1.ComponentHealthy && !t.Unschedulable
	})
	for _, trouble := range troubles[:min(len(troubles), namedPods)] {
		next := fmt.Sprintf("see why with: kubectl -n %s describe pod/%s", trouble.Pod.Namespace, trouble.Pod.Name)
		if trouble.Unschedulable {
			next = seen.Wording.Text("make room on a node, or correct spec.infra or spec.workloads in the HyperConverged")
		}
		n.Problems = append(n.Problems, Problem{trouble.String(), next})
	}
	if more := len(troubles) - namedPods; more > 0 {
		n.Notes = append(n.Notes, fmt.Sprintf("and %d more pods: kubectl -n %s get pods", more, troubles[0].Pod.Namespace))
	}
}
