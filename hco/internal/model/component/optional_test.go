package component

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/render/rendertest"
)

func TestQuotaAndMigrationSpecs(t *testing.T) {
	const placed = `{infra: {nodePlacement: {nodeSelector: {a: b}}}, workloads: {nodePlacement: {nodeSelector: {c: d}}}}`
	for _, tc := range []struct {
		Component
		spec, path, want string
	}{
		{migController, `{}`, "infra", `null`},
		{migController, placed, "infra", `{nodeSelector: {a: b}}`},
		{aaq, placed, "infra", `{nodeSelector: {a: b}}`},
		{aaq, placed, "workload", `{nodeSelector: {c: d}}`},
		{aaq, `certConfig: {ca: {duration: 90m}}`, "certConfig.ca", `{duration: 1h30m0s}`},
		{aaq, `{}`, "configuration", `{vmiCalculatorConfiguration: {configName: DedicatedVirtualResources}}`},
		{aaq, `applicationAwareConfig: {vmiCalcConfigName: VmiPodUsage, allowApplicationAwareClusterResourceQuota: true}`, "configuration",
			`{allowApplicationAwareClusterResourceQuota: true, vmiCalculatorConfiguration: {configName: VmiPodUsage}}`},
		{aaq, `applicationAwareConfig: {namespaceSelector: {}}`, "namespaceSelector", `{}`},
	} {
		t.Run(tc.Kind+" "+tc.spec, func(t *testing.T) {
			rendertest.AssertRenders(t, tc.Component, rendertest.Input(t, tc.spec), tc.path, tc.want)
		})
	}
}

func TestTheQuotaCountsOnlyWhileItIsOn(t *testing.T) {
	in := rendertest.Input(t, `applicationAwareConfig: {namespaceSelector: {matchExpressions: [{key: a, operator: Like}]}}`)
	assert.Empty(t, Validate(in))
	assert.Len(t, Wanted(in), len(All)-1)
	in.Spec.EnableApplicationAwareQuota = new(true)
	assert.ErrorContains(t, Validate(in).ToAggregate(), "spec.applicationAwareConfig.namespaceSelector")
	assert.Len(t, Wanted(in), len(All))
}

func TestAComponentThatIsOffClaimsOnlyWithProof(t *testing.T) {
	on, off := rendertest.Input(t, `enableApplicationAwareQuota: true`), rendertest.Input(t, `{}`)
	marked, err := aaq.Render(on)
	require.NoError(t, err)
	written, err := aaq.RenderOver(nil, on)
	require.NoError(t, err)
	copied, unmarked := written.DeepCopy(), aaq.Empty()
	copied.SetName("copy")
	unmarked.SetName(aaq.Name)

	for name, tc := range map[string]struct {
		obj             *unstructured.Unstructured
		listed, claimed bool
	}{
		"written by us":            {written, false, true},
		"a copy of that":           {copied, true, false},
		"only marked":              {marked, false, false},
		"marked, in the inventory": {marked, true, true},
		"someone else's successor": {unmarked, true, false},
	} {
		if off.Status.RelatedObjects = nil; tc.listed {
			off.Status.RelatedObjects = []corev1.ObjectReference{{Kind: aaq.Kind, Name: aaq.Name}}
		}
		assert.Equal(t, tc.claimed, aaq.Claims(tc.obj, off.HyperConverged), name)
	}
	assert.True(t, aaq.Claims(marked, on.HyperConverged), "a mark is enough to adopt")
}
