package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/finding"
)

func (seen Observation) component(c hcov1.ComponentStatus) Node {
	n := Node{Name: c.Name, State: string(c.State), Version: c.Version}
	if off := seen.OperandsOff[c.Name]; off != "" {
		for operand := range strings.SplitSeq(off, "; ") {
			n.Notes = append(n.Notes, "off: "+operand)
		}
	}
	if c.State == hcov1.ComponentUnmanaged {
		n.Notes = append(n.Notes, c.Message)
	} else if c.Message != "" {
		n.Problems = []Problem{{c.Message, finding.Finding{Message: c.Message, Next: c.Next}.Advice()}} // An older HCO gives no next step.
	} else if name := seen.Vanished[c.Name]; name != "" {
		n.State, n.Problems = "Unknown", []Problem{{name + " is gone or being deleted, and HCO has not reported that", "wait a moment; if it lasts, see hco-operator's log"}}
	}

	if c.Name == component.KubeVirtKind {
		n.describeKubeVirt(c, seen)
	}

	name := operatorOf(c.Name)
	switch peer := seen.Peers[c.Name]; {
	case peer != nil:
		n.Children = []Node{operatorNode(peer.Deployment, peer.Operator)}
		n.Children[0].Notes = []string{"in the namespace " + peer.Deployment.Namespace}
	case name != "" && (c.Message != "" || seen.Operators[name].State != cluster.NotFound):
		n.Children = []Node{seen.operator(name)}
	default: // It has an operator that we cannot find, or needs none.
		return n
	}
	operator := n.Children[0]
	isDown := operator.State != string(cluster.Running) && len(operator.Problems) > 0
	if isDown && c.Message != "" && c.Reason != string(health.ReasonOperatorNotRunning) {
		n.Problems[0].Next = "first start " + operator.Name
	}
	return n
}

// operatorOf names Keelson's operator for a component, or is "". A newer HCO may list one that we do not know.
func operatorOf(kind string) string {
	for _, c := range component.All {
		if c.Kind == kind {
			return c.Operator
		}
	}
	return ""
}

func (seen Observation) operator(name string) Node {
	return operatorNode(client.ObjectKey{Namespace: seen.Namespace, Name: name}, seen.Operators[name])
}

func operatorNode(deployment client.ObjectKey, op cluster.Operator) Node {
	name := deployment.Name
	n, cause := Node{Name: name, State: string(op.State)}, name+" is not running: "+op.Why
	switch {
	case op.Trouble != "":
		trouble := health.OperatorFailing(deployment, op.Trouble)
		n.Problems = []Problem{{trouble.Message, trouble.Advice()}}
	case op.State == cluster.Running:
	case op.State == cluster.Unknown:
		n.Notes = []string{op.Why}
	case op.Deployed:
		n.Problems = []Problem{{cause, fmt.Sprintf("see why with: kubectl -n %s describe deployment/%s", deployment.Namespace, name)}}
	default:
		n.Problems = []Problem{{cause, "install or start " + name}}
	}
	return n
}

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
