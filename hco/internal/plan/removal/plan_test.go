package removal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/workloads"
)

const going = `deletionTimestamp: "2030-01-01T00:00:00Z"`

func parse(t *testing.T, kind, metadata string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(`{kind: `+kind+`, metadata: {`+metadata+`}}`), &obj.Object))
	return obj
}

func owning(owned cluster.Owned) cluster.Snapshot { return cluster.Snapshot{Owned: owned} }

func TestPlan(t *testing.T) {
	object := func(kind, metadata string) *unstructured.Unstructured { return parse(t, kind, metadata) }
	const ssps = `labels: {keelson.dev/owner: ssp-operator}`
	ssp := []*unstructured.Unstructured{object("SSP", `name: s, finalizers: [ssp.kubevirt.io/finalizer], `+going)}
	cdi := []*unstructured.Unstructured{object("CDI", `name: c, finalizers: [operator.cdi.kubevirt.io], `+going)}
	children := []client.Object{object("Role", `name: r, `+ssps), object("DataImportCron, apiVersion: cdi.kubevirt.io/v1beta1", `name: d, `+ssps)}

	// A star marks the steps that are ready.
	for name, tc := range map[string]struct {
		state cluster.Snapshot
		want  []string
	}{
		"the clean-up comes before the finalizer": {owning(cluster.Owned{Components: ssp, Objects: children}),
			[]string{"*delete DataImportCron d", "delete Role r", "remove our finalizer from SSP s"}},
		"beside the real CDI, an image is marked before its cron goes": {owning(cluster.Owned{Objects: children[1:], DisposableImports: []client.Object{
			object("PVC", `name: p, labels: {cdi.kubevirt.io/dataImportCron: d}`), object("PVC", `name: copy, namespace: theirs, labels: {cdi.kubevirt.io/dataImportCron: d}`),
		}}), []string{"*have CDI delete, with its cron, PVC p", "delete DataImportCron d"}},
		"a running operator is not fought": {cluster.Snapshot{Owned: cluster.Owned{Components: ssp}, Operators: map[string]cluster.Operator{cluster.SSP: {State: cluster.Running}}},
			[]string{"remove our finalizer from SSP s (left to ssp-operator)"}},
		"someone else's SSP keeps its objects":       {owning(cluster.Owned{Foreign: ssp, Objects: children}), nil},
		"ours is released beside someone else's SSP": {owning(cluster.Owned{Components: ssp, Foreign: ssp, Objects: children}), []string{"*remove our finalizer from SSP s"}},
		"and so is the stub's CDI":                   {owning(cluster.Owned{Components: cdi, Foreign: cdi, Stub: true}), []string{"*remove our finalizer from CDI c"}},
		"a component learns of the uninstall before its deletion": {owning(cluster.Owned{Components: []*unstructured.Unstructured{object("SSP", `name: s, labels: {keelson.dev/owner: hco-operator}`)}}),
			[]string{"*announce the uninstall to SSP s", "delete SSP s"}},
		"the real CDI's finalizer is not ours": {owning(cluster.Owned{Components: cdi}), []string{"wait for CDI c, held by the finalizers operator.cdi.kubevirt.io"}},
		"an adopted claim is saved first": {owning(cluster.Owned{
			Components: cdi, Stub: true,
			Claims:  []client.Object{object("PVC", `name: p, ownerReferences: [{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume}]`), object("PVC", `name: other`)},
			Objects: []client.Object{object("CRD", `name: v, labels: {keelson.dev/owner: cdi-operator}`)},
		}), []string{"*detach from its DataVolume, and keep, PVC p", "delete CRD v", "remove our finalizer from CDI c"}},
	} {
		var got []string
		for i, step := range (Options{}).Plan(tc.state) {
			got = append(got, map[bool]string{true: "*"}[len(step.Writes) > 0 && (i == 0 || step.Concurrent)]+step.String())
		}
		assert.Equal(t, tc.want, got, name)
	}
}

func TestWorkloadsStopEveryRemoval(t *testing.T) {
	hc := parse(t, "HyperConverged, apiVersion: hco.kubevirt.io/v1beta1", `name: h`)
	s := cluster.Snapshot{HyperConverged: hc, Workloads: workloads.Found{"VirtualMachine default/vm"}}
	assert.ErrorContains(t, Options{}.Plan(s)[0].Err, "VirtualMachine default/vm")
	assert.ErrorContains(t, Release{OwnsStack: true}.Plan(s)[0].Err, "VirtualMachine default/vm")
}

func TestARelease(t *testing.T) {
	const kind = "HyperConverged, apiVersion: hco.kubevirt.io/v1beta1"
	operator := []*unstructured.Unstructured{parse(t, "Deployment, apiVersion: apps/v1", `name: hco-operator`)}
	for name, tc := range map[string]struct {
		ownsStack bool
		state     cluster.Snapshot
		next      string
	}{
		"the stack goes first":              {true, cluster.Snapshot{HyperConverged: parse(t, kind, `name: h`), Objects: operator}, "delete HyperConverged h"},
		"the user's stack stays":            {false, cluster.Snapshot{HyperConverged: parse(t, kind, `name: h`), Objects: operator}, "delete Deployment hco-operator"},
		"the operators finish any deletion": {false, cluster.Snapshot{HyperConverged: parse(t, kind, going), Objects: operator}, "hco-operator has not begun to remove it"},
		"the Lease outlasts the pods":       {true, cluster.Snapshot{}, "delete Lease hco-operator"},
	} {
		step := plan.Remaining(Release{OwnsStack: tc.ownsStack, Operators: []string{cluster.HCO}}.Plan(tc.state))[0]
		next := step.Awaits
		if len(step.Writes) > 0 {
			next = step.Writes[0].What
		}
		assert.Equal(t, tc.next, next, name)
	}
}
