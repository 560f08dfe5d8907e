package removal

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"keelson.dev/hco/internal/plugin/operators"
)

func TestPlan(t *testing.T) {
	object := func(kind, metadata string) *unstructured.Unstructured {
		obj := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(`{kind: `+kind+`, metadata: {`+metadata+`}}`), &obj.Object))
		return obj
	}
	const going, ssps = `deletionTimestamp: "2030-01-01T00:00:00Z"`, `labels: {keelson.dev/owner: ssp-operator}`
	ssp := []*unstructured.Unstructured{object("SSP", `name: s, finalizers: [ssp.kubevirt.io/finalizer], `+going)}
	cdi := []*unstructured.Unstructured{object("CDI", `name: c, finalizers: [operator.cdi.kubevirt.io], `+going)}
	children := []client.Object{object("Role", `name: r, `+ssps), object("DataImportCron", `name: d, `+ssps)}

	// A star marks the steps that are ready.
	for name, tc := range map[string]struct {
		state State
		want  []string
	}{
		"the clean-up comes before the finalizer": {State{Components: ssp, Owned: children},
			[]string{"*delete DataImportCron d", "delete Role r", "remove our finalizer from SSP s"}},
		"beside the real CDI, an image is marked before its cron goes": {State{Owned: children[1:], DisposableImports: []client.Object{
			object("PVC", `name: p, labels: {cdi.kubevirt.io/dataImportCron: d}`), object("PVC", `name: copy, namespace: theirs, labels: {cdi.kubevirt.io/dataImportCron: d}`),
		}}, []string{"*have CDI delete, with its cron, PVC p", "delete DataImportCron d"}},
		"a running operator is not fought": {State{Components: ssp, Operators: map[string]operators.Operator{operators.SSP: {State: operators.Running}}},
			[]string{"remove our finalizer from SSP s (left to ssp-operator)"}},
		"someone else's SSP keeps its objects":       {State{Foreign: ssp, Owned: children}, nil},
		"ours is released beside someone else's SSP": {State{Components: ssp, Foreign: ssp, Owned: children}, []string{"*remove our finalizer from SSP s"}},
		"and so is the stub's CDI":                   {State{Components: cdi, Foreign: cdi, Stub: true}, []string{"*remove our finalizer from CDI c"}},
		"a component learns of the uninstall before its deletion": {State{Components: []*unstructured.Unstructured{object("SSP", `name: s, labels: {keelson.dev/owner: hco-operator}`)}},
			[]string{"*announce the uninstall to SSP s", "delete SSP s"}},
		"the real CDI's finalizer is not ours": {State{Components: cdi}, []string{"wait for CDI c, held by the finalizers operator.cdi.kubevirt.io"}},
		"an adopted claim is saved first": {State{
			Components: cdi, Stub: true,
			Claims: []client.Object{object("PVC", `name: p, ownerReferences: [{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume}]`), object("PVC", `name: other`)},
			Owned:  []client.Object{object("CRD", `name: v, labels: {keelson.dev/owner: cdi-operator}`)},
		}, []string{"*detach from its DataVolume, and keep, PVC p", "delete CRD v", "remove our finalizer from CDI c"}},
	} {
		var got []string
		for _, step := range Plan(tc.state, Options{}) {
			got = append(got, map[bool]string{true: "*"}[step.Ready]+step.String())
		}
		assert.Equal(t, tc.want, got, name)
	}
}
