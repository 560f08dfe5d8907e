package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plugin/terminal"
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
	// Warnings have a next step, and Notes are just worth knowing. Neither has a bearing on health.
	Warnings []Problem `json:"warnings,omitempty"`
	Notes    []string  `json:"notes,omitempty"`
	Children []Node    `json:"children,omitempty"`
}

// Problem is one fact, and the next step.
type Problem struct {
	Cause string `json:"cause"`
	Next  string `json:"next"`
}

// Diagnose returns the tree of a stack.
func Diagnose(seen Observation) Node {
	root := Node{Name: "HyperConverged " + seen.Namespace + "/" + hcov1.Name, State: "Missing"}
	switch hc := seen.HyperConverged; {
	case seen.CRDMissing:
		root.Problems = []Problem{{"the CRD " + hcov1.CRDName + " is missing", "install Keelson: kubectl hco install"}}
	case seen.Elsewhere != "":
		root.describeElsewhere(seen)
	case seen.Upstream != "" && (hc == nil || seen.Operators[cluster.HCO].State != cluster.Running): // One that runs says so itself.
		why := health.RunByUpstream(seen.Upstream)
		root.State, root.Problems = "Upstream", []Problem{{why.Message, why.Next}}
	case hc == nil:
		root.describeMissing(seen)
	default:
		root.describe(hc, seen)
		root.noteStrays(seen)
	}
	if overwritten := seen.CDI.Overwritten(); overwritten.Found() {
		root.Problems = slices.Insert(root.Problems, 0, Problem{overwritten.Message, overwritten.Next})
	}
	return root.finished()
}

func (n *Node) describe(hc *hcov1.HyperConverged, seen Observation) {
	n.State, n.Children = stateOf(hc), []Node{seen.operator(cluster.HCO)}
	if len(n.Children[0].Problems) > 0 {
		n.State = "Unknown" // Whatever its status says, nobody keeps that true.
	}
	for _, version := range hc.Status.Versions {
		n.Version = version.Version
	}
	for _, c := range hc.Status.Components {
		n.Children = append(n.Children, seen.component(c))
	}
	n.Children = append(n.Children, seen.fleet()...)
	n.Children = append(n.Children, goldenImages(hc)...)
	n.Children = append(n.Children, seen.Retired.nodes()...)

	if hc.Status.ObservedGeneration != hc.Generation {
		n.Problems = append(n.Problems, Problem{"HCO has not reported on the current spec", "wait a moment, if hco-operator is running"})
	}
	n.Problems = append(n.Problems, ownProblems(hc)...)
	n.noteHowToUninstall(hc)
	n.describePause(hc)
	for _, notice := range []string{
		conditions.SpecWarnings, hcov1.ConditionClusterWarnings, hcov1.ConditionTaintedConfiguration, admission.ConditionType, hcov1.ConditionMonitoringReady,
		hcov1.ConditionConversionReady, hcov1.ConditionHistoryReady,
	} {
		if c := meta.FindStatusCondition(hc.Status.Conditions, notice); c != nil {
			n.Notes = append(n.Notes, fmt.Sprintf("%s=%s: %s", c.Type, c.Status, c.Message))
		}
	}
}

// noteHowToUninstall keeps out of the next steps what must not be followed blindly.
func (n *Node) noteHowToUninstall(hc *hcov1.HyperConverged) {
	switch progress := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionProgressing); {
	case hc.DeletionTimestamp == nil:
	case progress != nil && progress.Reason == hcov1.ReasonUninstallBlocked:
		n.Notes = append(n.Notes, "if the deletion is meant, clear what blocks it. Only if its workloads may be destroyed: kubectl hco uninstall --remove-workloads")
	case len(n.Children[0].Problems) > 0:
		n.Notes = append(n.Notes, "if the deletion is meant, this finishes it without hco-operator: kubectl hco uninstall")
	}
}

func stateOf(hc *hcov1.HyperConverged) string {
	holds := func(conditionType string) bool {
		return meta.IsStatusConditionTrue(hc.Status.Conditions, conditionType)
	}
	switch {
	case hc.DeletionTimestamp != nil:
		return "Deleting"
	case holds(hcov1.ConditionStandingBack):
		return "StandingBack"
	case holds(hcov1.ConditionDegraded):
		return "Degraded"
	case holds(hcov1.ConditionProgressing):
		return "Progressing"
	case holds(hcov1.ConditionAvailable) && holds(hcov1.ConditionPaused):
		return "Paused"
	case holds(hcov1.ConditionAvailable):
		return "Available"
	}
	return "Unavailable"
}

// ownProblems returns what the conditions say beyond the lines of the components.
func ownProblems(hc *hcov1.HyperConverged) (problems []Problem) {
	if hc.DeletionTimestamp != nil && !slices.Contains(hc.Finalizers, hcov1.Finalizer) {
		held := strings.Join(hc.Finalizers, ", ")
		return []Problem{{"it is being deleted, held by the finalizers " + held, "start whatever serves " + held}}
	}
	told := slices.ContainsFunc(hc.Status.Components, func(c hcov1.ComponentStatus) bool { return c.Message != "" })
	for _, fault := range []struct {
		conditionType string
		status        metav1.ConditionStatus
	}{
		{hcov1.ConditionStandingBack, metav1.ConditionTrue},
		{hcov1.ConditionReconcileComplete, metav1.ConditionFalse},
		{hcov1.ConditionDegraded, metav1.ConditionTrue},
		{hcov1.ConditionAvailable, metav1.ConditionFalse},
		{hcov1.ConditionProgressing, metav1.ConditionTrue},
	} {
		c := meta.FindStatusCondition(hc.Status.Conditions, fault.conditionType)
		if c != nil && c.Status == fault.status && (!told || health.IsAboutTheStack(*c)) {
			problems = append(problems, Problem{c.Message, health.NextStep(hc, *c)})
			break
		}
	}
	if c := meta.FindStatusCondition(hc.Status.Conditions, conditions.OwnershipContested); c != nil && c.Status == metav1.ConditionTrue {
		problems = append(problems, Problem{c.Message, health.NextStep(hc, *c)})
	}
	return problems
}

// finished sums up health, and makes the cluster's text safe.
func (n Node) finished() Node {
	n.Name, n.State, n.Version, n.Healthy = terminal.Text(n.Name), terminal.Text(n.State), terminal.Text(n.Version), len(n.Problems) == 0
	for _, problems := range [][]Problem{n.Problems, n.Warnings} {
		for i, p := range problems {
			problems[i] = Problem{terminal.Text(p.Cause), terminal.Text(p.Next)}
		}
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

// describePause shows the condition Paused. The lines of the components say what each pause holds back.
func (n *Node) describePause(hc *hcov1.HyperConverged) {
	switch c := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionPaused); {
	case c == nil:
	case c.Reason == health.ReasonInvalidPause:
		n.Problems = append(n.Problems, Problem{c.Message, "correct that annotation, or remove it"})
	default:
		n.Notes = append(n.Notes, c.Message)
	}
}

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
