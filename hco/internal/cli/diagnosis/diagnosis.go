package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cli/operators"
	"keelson.dev/hco/internal/cli/terminal"
	"keelson.dev/hco/internal/component"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/conditions"
)

// Node is one line of the tree, and is also the schema of -o json. All its text is safe to print.
type Node struct {
	Name  string `json:"name"`
	State string `json:"state"`
	// Healthy means that neither it nor anything below it has a problem.
	Healthy  bool      `json:"healthy"`
	Version  string    `json:"version,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
	// Notes are worth knowing, and have no bearing on health.
	Notes    []string `json:"notes,omitempty"`
	Children []Node   `json:"children,omitempty"`
}

// Problem is one fact, and the next step.
type Problem struct {
	Cause string `json:"cause"`
	Next  string `json:"next"`
}

// componentOperators are those of the components' operators that are Keelson's.
var componentOperators = map[string]string{"SSP": operators.SSP, "CDI": operators.CDI}

// Diagnose returns the tree of a stack.
func Diagnose(seen Observation) Node {
	root := Node{Name: "HyperConverged " + seen.Namespace + "/" + hcov1.Name, State: "Missing"}
	switch hc := seen.HyperConverged; {
	case seen.CRDMissing:
		root.Problems = []Problem{{"the CRD " + hcov1.CRDName + " is missing", "install Keelson"}}
	case hc == nil:
		root.Problems = []Problem{{"there is no HyperConverged in this namespace", "create one, or name the operators' namespace with -n"}}
		root.Children = []Node{seen.operator(operators.HCO)}
	default:
		root.describe(hc, seen)
	}
	return root.finished()
}

func (n *Node) describe(hc *hcov1.HyperConverged, seen Observation) {
	n.State, n.Children = stateOf(hc), []Node{seen.operator(operators.HCO)}
	if len(n.Children[0].Problems) > 0 {
		n.State = "Unknown" // Whatever its status says, nobody keeps that true.
	}
	for _, version := range hc.Status.Versions {
		n.Version = version.Version
	}
	for _, c := range hc.Status.Components {
		n.Children = append(n.Children, seen.component(c))
	}
	n.Children = append(n.Children, goldenImages(hc)...)

	if hc.Status.ObservedGeneration != hc.Generation {
		n.Problems = append(n.Problems, Problem{"HCO has not reported on the current spec", "wait a moment, if hco-operator is running"})
	}
	for _, cause := range ownCauses(hc) {
		n.Problems = append(n.Problems, Problem{cause, advise(cause, seen.Namespace)})
	}
	for _, notice := range []string{
		conditions.SpecWarnings, hcov1.ConditionClusterWarnings, hcov1.ConditionTaintedConfiguration, admission.ConditionType, hcov1.ConditionMonitoringReady,
	} {
		if c := meta.FindStatusCondition(hc.Status.Conditions, notice); c != nil {
			n.Notes = append(n.Notes, fmt.Sprintf("%s=%s: %s", c.Type, c.Status, c.Message))
		}
	}
}

func stateOf(hc *hcov1.HyperConverged) string {
	holds := func(conditionType string) bool {
		return meta.IsStatusConditionTrue(hc.Status.Conditions, conditionType)
	}
	switch {
	case hc.DeletionTimestamp != nil:
		return "Deleting"
	case holds(hcov1.ConditionDegraded):
		return "Degraded"
	case holds(hcov1.ConditionProgressing):
		return "Progressing"
	case holds(hcov1.ConditionAvailable):
		return "Available"
	}
	return "Unavailable"
}

// ownCauses returns what the conditions say beyond the lines of the components.
func ownCauses(hc *hcov1.HyperConverged) []string {
	var causes []string
	if hc.DeletionTimestamp != nil && !slices.Contains(hc.Finalizers, hcov1.Finalizer) {
		return []string{"it is being deleted, held by the finalizers " + strings.Join(hc.Finalizers, ", ")}
	}
	told := slices.ContainsFunc(hc.Status.Components, func(c hcov1.ComponentStatus) bool { return c.Message != "" })
	for _, fault := range []struct {
		conditionType string
		status        metav1.ConditionStatus
	}{
		{hcov1.ConditionReconcileComplete, metav1.ConditionFalse},
		{hcov1.ConditionDegraded, metav1.ConditionTrue},
		{hcov1.ConditionAvailable, metav1.ConditionFalse},
		{hcov1.ConditionProgressing, metav1.ConditionTrue},
	} {
		c := meta.FindStatusCondition(hc.Status.Conditions, fault.conditionType)
		if c != nil && c.Status == fault.status && (!told || c.Reason == hcov1.ReasonUninstallBlocked) {
			causes = append(causes, c.Message)
			break
		}
	}
	if c := meta.FindStatusCondition(hc.Status.Conditions, conditions.OwnershipContested); c != nil && c.Status == metav1.ConditionTrue {
		causes = append(causes, c.Message)
	}
	return causes
}

func (seen Observation) component(c hcov1.ComponentStatus) Node {
	n := Node{Name: c.Name, State: string(c.State), Version: c.Version}
	if off := seen.OperandsOff[c.Name]; off != "" {
		for operand := range strings.SplitSeq(off, "; ") {
			n.Notes = append(n.Notes, "off: "+operand)
		}
	}
	if c.Message != "" {
		n.Problems = []Problem{{c.Message, advise(c.Message, seen.Namespace)}}
	}

	if c.Name == component.KubeVirtKind {
		n.describeKubeVirt(c, seen)
	}

	name, ours := componentOperators[c.Name]
	switch peer := seen.Peers[c.Name]; {
	case peer != nil:
		n.Children = []Node{operatorNode(peer.Deployment, peer.Operator)}
		n.Children[0].Notes = []string{"in the namespace " + peer.Deployment.Namespace}
	case ours && (c.Message != "" || seen.Operators[name].State != operators.NotFound):
		n.Children = []Node{seen.operator(name)}
	default: // It has an operator that we cannot find, or needs none.
		return n
	}
	if operator := n.Children[0]; len(operator.Problems) > 0 && c.Message != "" {
		n.Problems[0].Next = "first start " + operator.Name
	}
	return n
}

func (seen Observation) operator(name string) Node {
	return operatorNode(client.ObjectKey{Namespace: seen.Namespace, Name: name}, seen.Operators[name])
}

func operatorNode(deployment client.ObjectKey, op operators.Operator) Node {
	name := deployment.Name
	n, cause := Node{Name: name, State: string(op.State)}, name+" is not running: "+op.Why
	switch {
	case op.State == operators.Running:
	case op.State == operators.Unknown:
		n.Notes = []string{op.Why}
	case op.Deployed:
		n.Problems = []Problem{{cause, fmt.Sprintf("see why with: kubectl -n %s describe deployment/%s", deployment.Namespace, name)}}
	default:
		n.Problems = []Problem{{cause, "install or start " + name + "; to remove the stack without it, run: kubectl hco uninstall"}}
	}
	return n
}

// goldenImages groups the images by their state, so that hundreds take a few lines.
func goldenImages(hc *hcov1.HyperConverged) []Node {
	images := hc.Status.DataImportCronTemplates
	if len(images) == 0 || hc.DeletionTimestamp != nil {
		return nil
	}
	var current int
	var lagging []metav1.Condition // One for each reason.
	names := map[string][]string{}
	for _, image := range images {
		switch c := meta.FindStatusCondition(image.Status.Conditions, hcov1.ConditionUpToDate); {
		case c == nil:
		case c.Status == metav1.ConditionTrue:
			current++
		default:
			names[c.Reason] = append(names[c.Reason], image.Name)
			if len(names[c.Reason]) == 1 {
				lagging = append(lagging, *c)
			}
		}
	}
	n := Node{Name: "golden images", State: fmt.Sprintf("%d of %d up to date", current, len(images))}
	for _, c := range lagging {
		n.Children = append(n.Children, Node{Name: conditions.Summarize(names[c.Reason]), State: c.Reason, Notes: []string{c.Message}})
	}
	return []Node{n}
}

// finished sums up health, and makes the cluster's text safe.
func (n Node) finished() Node {
	n.Name, n.State, n.Version, n.Healthy = terminal.Text(n.Name), terminal.Text(n.State), terminal.Text(n.Version), len(n.Problems) == 0
	for i, p := range n.Problems {
		n.Problems[i] = Problem{terminal.Text(p.Cause), terminal.Text(p.Next)}
	}
	for i, note := range n.Notes {
		n.Notes[i] = terminal.Text(note)
	}
	for i, child := range n.Children {
		n.Children[i] = child.finished()
		n.Healthy = n.Healthy && n.Children[i].Healthy
	}
	return n
}
