package machines

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/api"
)

const gib = 1 << 30

func node(name string) Node {
	return Node{Served: true, Node: &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name, topology.SchedulableLabel: "true"}},
		Status: corev1.NodeStatus{
			Conditions:  []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			Allocatable: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("8Gi"), corev1.ResourceCPU: resource.MustParse("2")},
		},
	}}
}

func machine(name string, memoryGiB int64) Machine {
	return Machine{
		NamespacedName: types.NamespacedName{Namespace: "n", Name: name}, UID: types.UID(name), Phase: Running, Node: "a",
		Owner: VirtualMachineKind, RunStrategy: Always, Migratable: true, Eviction: Migrate,
		Needs: Needs{Requests: Resources{corev1.ResourceMemory: memoryGiB * gib}},
	}
}

// tweak changes a fleet that has one machine on the first of two nodes.
type tweak func(m *Machine, a, b *Node)

func pinned(m *Machine, _, _ *Node)    { m.Migratable, m.WhyPinned = false, "DisksNotLiveMigratable" }
func bare(m *Machine, _, _ *Node)      { m.Owner, m.RunStrategy = "", "" }
func outdated(m *Machine, _, _ *Node)  { m.Outdated = true }
func dead(_ *Machine, a, _ *Node)      { a.Status.Conditions[0].Status = corev1.ConditionUnknown }
func unserved(_ *Machine, a, _ *Node)  { a.Served = false }
func cordonedB(_ *Machine, _, b *Node) { b.Spec.Unschedulable = true }
func fullB(_ *Machine, _, b *Node)     { b.Requested = Resources{corev1.ResourceMemory: 7 * gib} }

func onAMD(m *Machine, _, _ *Node) { m.Needs.SameCPU = map[string]string{"vendor": "AMD"} }

func taintedB(_ *Machine, _, b *Node) {
	b.Spec.Taints = []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}
}

func tolerant(m *Machine, _, _ *Node) {
	m.Needs.Placement.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
}

func localDisk(m *Machine, _, _ *Node) {
	onA := []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{"a"}}}
	m.Needs.Volumes = []Volume{{Claim: "root", Nodes: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: onA}}}}}
}

func evicting(strategy Eviction) tweak { return func(m *Machine, _, _ *Node) { m.Eviction = strategy } }

func running(strategy RunStrategy) tweak {
	return func(m *Machine, _, _ *Node) { m.RunStrategy = strategy }
}

func TestPredict(t *testing.T) {
	drain, stopping, failure := Drain{Node: "a"}, Drain{Node: "a", Stop: true}, Failure{Node: "a"}
	migrating, both := Upgrade{Methods: []string{"LiveMigrate"}}, Upgrade{Methods: []string{"LiveMigrate", "Evict"}}
	for name, tc := range map[string]struct {
		change Change
		tweaks []tweak
		fate   Fate
		why    string
	}{
		"all is well":              {NoChange{}, nil, "", ""},
		"its node is dead":         {NoChange{}, []tweak{dead}, Down, "a is down"},
		"its node is gone":         {NoChange{}, []tweak{func(m *Machine, _, _ *Node) { m.Node = "c" }}, Down, "deleted"},
		"its node has no handler":  {NoChange{}, []tweak{unserved}, Stranded, "virt-handler"},
		"it ended before its node": {NoChange{}, []tweak{dead, func(m *Machine, _, _ *Node) { m.Phase = Failed }}, "", ""},
		"it finds no node":         {NoChange{}, []tweak{func(m *Machine, _, _ *Node) { m.Phase, m.Node = "Scheduling", "" }}, "", ""},

		"a drain":                          {drain, nil, Moves, ""},
		"a drain of another node":          {Drain{Node: "b"}, nil, "", ""},
		"any drain, pinned":                {Drain{}, []tweak{pinned}, Blocks, ""},
		"any drain, but it is down":        {Drain{}, []tweak{pinned, dead}, "", ""},
		"a drain, pinned":                  {drain, []tweak{pinned}, Blocks, "DisksNotLiveMigratable"},
		"a drain, pinned, if possible":     {drain, []tweak{pinned, evicting(MigrateIfPossible)}, Stops, "DisksNotLiveMigratable"},
		"a drain, with None":               {drain, []tweak{evicting("None")}, Stops, "None"},
		"a drain, with no strategy":        {drain, []tweak{evicting("")}, Stops, "None"},
		"a drain, with External":           {stopping, []tweak{pinned, evicting(External)}, Moves, "its own controller"},
		"a drain, with nowhere to go":      {drain, []tweak{cordonedB, evicting(MigrateIfPossible)}, Blocks, "no other node is ready"},
		"a drain, with no memory":          {drain, []tweak{fullB}, Blocks, "2.0 GiB"},
		"a drain, with no CPU":             {drain, []tweak{func(m *Machine, _, _ *Node) { m.Needs.Requests[corev1.ResourceCPU] = 2001 }}, Blocks, "enough cpu"},
		"a drain, with a taint":            {drain, []tweak{taintedB}, Blocks, "tolerations"},
		"a drain, with a tolerated taint":  {drain, []tweak{taintedB, tolerant}, Moves, ""},
		"a drain, with a selector":         {drain, []tweak{func(m *Machine, _, _ *Node) { m.Needs.Placement.NodeSelector = map[string]string{"cpu": "new"} }}, Blocks, "selector"},
		"a drain, to another processor":    {drain, []tweak{onAMD}, Blocks, "processor"},
		"a stop is the last resort":        {stopping, nil, Moves, ""},
		"a stop, pinned":                   {stopping, []tweak{pinned}, Stops, "DisksNotLiveMigratable"},
		"a stop, with no room":             {stopping, []tweak{fullB}, Stops, "memory"},
		"a stop, on its way":               {stopping, []tweak{fullB, func(m *Machine, _, _ *Node) { m.Migration.Active = true }}, Moves, ""},
		"a stop, with its target pod made": {stopping, []tweak{fullB, func(m *Machine, _, b *Node) { b.Targets = sets.New(m.UID) }}, Moves, ""},
		"a stop would not take it away":    {stopping, []tweak{pinned, tolerant}, Blocks, "tolerates the cordon"},
		"a stop would be for good":         {stopping, []tweak{evicting("None"), bare}, Blocks, "no VirtualMachine"},
		"a stop needs virt-handler":        {stopping, []tweak{unserved}, Blocks, "virt-handler"},

		"a failure":                    {failure, []tweak{dead, pinned, onAMD}, Restarts, ""},
		"a failure, Manual":            {failure, []tweak{running(Manual)}, Restarts, ""},
		"a failure, being halted":      {failure, []tweak{running(Halted)}, "", ""},
		"a failure, Once":              {failure, []tweak{running(Once)}, Down, "Once"},
		"a failure, bare":              {failure, []tweak{bare}, Down, "no VirtualMachine"},
		"a failure, with a local disk": {failure, []tweak{localDisk}, Down, "its disk root"},
		"a failure, with no room":      {failure, []tweak{fullB}, Down, "memory"},
		"a failure, tolerating all":    {failure, []tweak{tolerant}, Down, ToleratesTaint},

		"it is current":                   {migrating, nil, "", ""},
		"a new launcher":                  {Upgrade{Methods: migrating.Methods, NewLauncher: true}, nil, Moves, ""},
		"outdated":                        {migrating, []tweak{outdated, evicting("None")}, Moves, ""},
		"outdated, pinned":                {migrating, []tweak{outdated, pinned}, StaysBehind, "DisksNotLiveMigratable"},
		"outdated, on the only node":      {both, []tweak{outdated, cordonedB}, StaysBehind, "no other node"},
		"outdated, with no method":        {Upgrade{}, []tweak{outdated}, StaysBehind, "empty"},
		"outdated, on a dead node":        {migrating, []tweak{outdated, dead}, StaysBehind, "down"},
		"outdated, evicted":               {both, []tweak{outdated, pinned, evicting(MigrateIfPossible)}, Stops, ""},
		"outdated, refusing its eviction": {both, []tweak{outdated, pinned}, StaysBehind, "DisksNotLiveMigratable"},
	} {
		f := Fleet{Nodes: []Node{node("a"), node("b")}, Machines: []Machine{machine("m", 2)}}
		for _, tweak := range tc.tweaks {
			tweak(&f.Machines[0], &f.Nodes[0], &f.Nodes[1])
		}
		got := append(Predict(f, tc.change), Outcome{})[0]
		assert.Equal(t, tc.fate, got.Fate, name)
		assert.Contains(t, got.Why, tc.why, name)
	}
}

func TestMachinesShareTheRoomThatThereIs(t *testing.T) {
	f := Fleet{Nodes: []Node{node("a"), node("b"), node("c")}}
	for i, size := range []int64{2, 2, 4, 8} { // In this order, the small ones would leave no room for the largest.
		f.Machines = append(f.Machines, machine(fmt.Sprint(i), size))
	}
	assert.Len(t, Predict(f, Failure{Node: "a"}).With(Restarts), 4)

	f.Machines = append(f.Machines, machine("extra", 1))
	assert.Equal(t, "n/extra", Names(Predict(f, Failure{Node: "a"}).With(Down)))
	assert.Equal(t, "a", f.Fullest())
	dead(nil, &f.Nodes[0], nil)
	assert.Empty(t, f.Fullest())
}

func placed(placement api.NodePlacement) Settings {
	return Settings{Workloads: foreign.PodGroup{NodePlacement: &placement}}
}

func TestEdits(t *testing.T) {
	onlyB := placed(api.NodePlacement{NodeSelector: map[string]string{corev1.LabelHostname: "b"}})
	tolerating := placed(api.NodePlacement{Tolerations: []corev1.Toleration{{Key: "vms", Operator: corev1.TolerationOpExists}}})
	migrating := Settings{Updates: hcov1.WorkloadUpdateStrategy{WorkloadUpdateMethods: []string{"LiveMigrate"}}}
	mirrored := migrating
	mirrored.ImageRegistry = "mirror.example"
	taintedA := func(key string) tweak {
		return func(_ *Machine, a, _ *Node) {
			a.Spec.Taints = []corev1.Taint{{Key: key, Effect: corev1.TaintEffectNoSchedule}}
		}
	}
	for name, tc := range map[string]struct {
		edit  Edit
		tweak tweak
		fate  Fate
	}{
		"a selector leaves its node out":      {Edit{After: onlyB}, pinned, Stranded},
		"also while virt-handler restarts":    {Edit{After: onlyB}, unserved, Stranded},
		"a toleration goes":                   {Edit{Before: tolerating}, taintedA("vms"), Stranded},
		"a rollout meets a later taint":       {Edit{After: tolerating}, taintedA("other"), Stranded},
		"a cordon keeps no virt-handler away": {Edit{After: tolerating}, taintedA(corev1.TaintNodeUnschedulable), ""},
		"it was stranded before":              {Edit{Before: onlyB, After: placed(api.NodePlacement{NodeSelector: map[string]string{"x": "y"}})}, unserved, ""},
		"the placement stays":                 {Edit{Before: onlyB, After: onlyB}, pinned, ""},
		"an empty placement is none":          {Edit{After: placed(api.NodePlacement{})}, taintedA("other"), ""},
		"another registry":                    {Edit{migrating, mirrored}, bare, Moves},
		"another registry, pinned":            {Edit{migrating, mirrored}, pinned, StaysBehind},
		"updates are turned on":               {Edit{After: migrating}, outdated, Moves},
		"but it is current":                   {Edit{After: migrating}, bare, ""},
		"updates are turned off":              {Edit{Before: migrating}, outdated, ""},
	} {
		f := Fleet{Nodes: []Node{node("a"), node("b")}, Machines: []Machine{machine("m", 2)}}
		tc.tweak(&f.Machines[0], &f.Nodes[0], &f.Nodes[1])
		assert.Equal(t, tc.fate, append(Predict(f, tc.edit.Among(f.Nodes)), Outcome{})[0].Fate, name)
	}
}

func TestConsentCoversOnlyTheNodesThatItNames(t *testing.T) {
	m, n := machine("m", 1), machine("n", 1)
	n.Node = "b"
	outcomes := Outcomes{{Machine: &m, Fate: Stranded}, {Machine: &n, Fate: Stranded}}
	for consent, hint := range map[string]string{"": "=a,b'", "true": "=a,b'", "ab": "=a,b'", "a": "=a,b'", "a, b": "", "b\r\na\r\n": "", "*": ""} {
		hc := &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{hcov1.AnnotationStrandNodes: consent}}}
		objection := Objection(hc, outcomes, true)
		assert.Equal(t, hint != "", objection.Found(), consent)
		assert.Contains(t, objection.Message, hint, consent)
	}
}

func TestASurveyIsShortHoweverLargeTheFleet(t *testing.T) {
	f := Fleet{Nodes: []Node{node("a"), node("b")}}
	dead(nil, &f.Nodes[0], nil)
	for i := range 1000 {
		m := machine(fmt.Sprint(i), 1)
		pinned(&m, nil, nil)
		m.Outdated, m.Node = true, []string{"a", "b"}[i%2]
		f.Machines, f.AwaitRestart = append(f.Machines, m), append(f.AwaitRestart, m.NamespacedName)
	}
	survey := f.Survey([]string{"LiveMigrate"})
	assert.Equal(t, "1 ready, 1 down", survey.Nodes)
	assert.Equal(t, "500 running, 500 down", survey.Machines)
	counts := map[string]int{}
	for _, trouble := range survey.MachineTroubles {
		counts[trouble.Name] = trouble.Count
		assert.Equal(t, trouble.Name == "down", trouble.Fails)
		assert.Less(t, len(trouble.Message), 300, trouble.Name)
		assert.NotEmpty(t, trouble.Next, trouble.Name)
	}
	assert.Equal(t, map[string]int{"down": 500, "on an old launcher": 1000, "unable to migrate": 500, "waiting for a restart": 1000}, counts)
}

func TestAFailedUpdateIsNotWaitedFor(t *testing.T) {
	m := machine("m", 1)
	m.Outdated = true
	f := Fleet{Nodes: []Node{node("a"), node("b")}, Machines: []Machine{m}, FailedUpdates: map[types.NamespacedName]string{m.NamespacedName: "no room"}}
	assert.Equal(t, "n/m (its migration has failed: no room)", Predict(f, Upgrade{Methods: []string{"LiveMigrate"}}).With(StaysBehind).Explained())
}
