package machines

import (
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/finding"
)

// Settings are those of a KubeVirt resource that reach the running machines.
type Settings struct {
	Workloads     foreign.PodGroup             `json:"workloads"`
	Updates       hcov1.WorkloadUpdateStrategy `json:"workloadUpdateStrategy"`
	ImageRegistry string                       `json:"imageRegistry"`
	ImageTag      string                       `json:"imageTag"`
	Configuration struct {
		Hypervisors []hcov1.Hypervisor `json:"hypervisors"`
	} `json:"configuration"`
}

// SettingsOf reads those of a KubeVirt resource.
func SettingsOf(kubeVirt *unstructured.Unstructured) (s Settings) {
	spec, _ := kubeVirt.Object["spec"].(map[string]any)
	_ = decode.Into(spec, &s) // KubeVirt's own schema refuses what does not decode.
	return s
}

func (s Settings) placement() api.NodePlacement { return api.OrZero(s.Workloads.NodePlacement) }

// Edit is a change of the KubeVirt resource.
type Edit struct{ Before, After Settings }

// EditOf compares two forms of that resource.
func EditOf(before, after *unstructured.Unstructured) Edit {
	return Edit{SettingsOf(before), SettingsOf(after)}
}

// MovesHandler reports whether it changes where virt-handler runs. No other edit strands a machine.
func (e Edit) MovesHandler() bool {
	return !equality.Semantic.DeepEqual(e.Before.placement(), e.After.placement())
}

// ReachesMachines is false for an edit that leaves every machine as it is, so that none need be read.
func (e Edit) ReachesMachines() bool {
	return e.MovesHandler() || e.changesLauncher() || e.changesMethods()
}

func (e Edit) changesLauncher() bool {
	return e.Before.ImageRegistry != e.After.ImageRegistry || e.Before.ImageTag != e.After.ImageTag
}

func (e Edit) changesMethods() bool {
	return !slices.Equal(e.Before.Updates.WorkloadUpdateMethods, e.After.Updates.WorkloadUpdateMethods)
}

// Abandons returns the names of the nodes from which it takes virt-handler.
// A node that was tainted after virt-handler had started there keeps that only until the next rollout.
func (e Edit) Abandons(nodes []Node) sets.Set[string] {
	abandoned := sets.New[string]()
	if !e.MovesHandler() {
		return abandoned
	}
	before, after := topology.HostsKubeVirt(e.Before.placement()), topology.HostsKubeVirt(e.After.placement())
	for _, node := range nodes {
		if (node.Served || before(node.Node)) && !after(node.Node) {
			abandoned.Insert(node.Name)
		}
	}
	return abandoned
}

// Among returns the edit as a change to a cluster with these nodes.
func (e Edit) Among(nodes []Node) Change { return editAmong{e, e.Abandons(nodes)} }

type editAmong struct {
	Edit
	abandoned sets.Set[string]
}

func (e editAmong) fate(r *room, m *Machine) (Fate, string) {
	if e.abandoned.Has(m.Node) {
		return Stranded, "virt-handler leaves its node " + m.Node
	}
	if !e.changesLauncher() && !e.changesMethods() {
		return "", ""
	}
	fate, why := Upgrade{Methods: e.After.Updates.WorkloadUpdateMethods, NewLauncher: e.changesLauncher()}.fate(r, m)
	if fate == StaysBehind && m.Outdated {
		return "", ""
	}
	return fate, why
}

// ReasonWouldStrand is that of the finding about an edit that is not carried out.
const ReasonWouldStrand finding.Reason = "WouldStrandMachines"

// MayStrand reports whether the user has agreed that a node's machines lose virt-handler.
// The consent names the nodes, so that one which is left in Git does not cover next year's slip.
func MayStrand(hc *hcov1.HyperConverged, node string) bool {
	allowed := strings.FieldsFunc(hc.Annotations[hcov1.AnnotationStrandNodes], func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	return slices.Contains(allowed, node) || slices.Contains(allowed, "*")
}

// Objection returns why an edit with these outcomes is refused, or nothing if it strands no machine without consent.
// Unless they are all its outcomes, it counts none.
func Objection(hc *hcov1.HyperConverged, outcomes Outcomes, areAll bool) finding.Finding {
	stranded := slices.DeleteFunc(outcomes.With(Stranded), func(o Outcome) bool { return MayStrand(hc, o.Node) })
	if len(stranded) == 0 {
		return finding.Finding{}
	}
	names, nodes := Names(stranded), stranded.Nodes()
	consent := strings.Join(outcomes.With(Stranded).Nodes(), ",")
	if !areAll {
		names = Names(stranded[:min(len(stranded), conditions.Summarized)]) + "; and many more"
	}
	if !areAll || len(nodes) > conditions.Summarized {
		consent = "*"
	}
	objection := finding.New(ReasonWouldStrand, "the placement of workloads takes virt-handler from %s, "+
		"where these machines could then be neither stopped, paused nor migrated: %s (to insist, annotate the HyperConverged '%s=%s')",
		conditions.Summarize(nodes), names, hcov1.AnnotationStrandNodes, consent)
	return objection.WithNext("keep those nodes in the placement, or first move their machines: kubectl hco drain %s --dry-run", nodes[0])
}
