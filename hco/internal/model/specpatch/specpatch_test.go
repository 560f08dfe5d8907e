package specpatch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/specpatch"
	"keelson.dev/shared/api"
)

var cdi, ssp = component.Named("CDI"), component.Named("SSP")

func TestPatches(t *testing.T) {
	patched := func(patch string) settings.Input {
		return rendertest.Annotated(rendertest.Input(t, `{}`), hcov1.AnnotationCDIPatch, patch)
	}
	rendertest.AssertRenders(t, cdi, patched(`[{"op": "add", "path": "/spec/infra/apiServerReplicas", "value": 3}]`), "infra", `{apiServerReplicas: 3}`)
	rendertest.AssertRenders(t, cdi, patched(" \n"), "uninstallStrategy", string(api.BlockUninstallIfWorkloadsExist))

	rendertest.AssertRenders(t, cdi, patched(`[{"op": "add", "path": "/spec/certConfig/ca/duration", "value": "72h"}]`), "certConfig.ca.duration", "72h0m0s")
	rendertest.AssertRenders(t, cdi, patched(`[{"op": "add", "path": "/spec/config/podResourceRequirements", "value": {"limits": {"cpu": "0.5"}}}]`),
		"config.podResourceRequirements.limits.cpu", "500m")

	whole := patched(`[{"op": "add", "path": "/spec/config/logVerbosity", "value": 2.0}]`)
	obj, err := cdi.Render(whole)
	require.NoError(t, err)
	level, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "spec", "config", "logVerbosity")
	assert.Equal(t, int64(2), level, "as the API server will return it")
	assert.Equal(t, []string{hcov1.AnnotationCDIPatch}, component.Tainted(whole.HyperConverged))
	assert.Empty(t, component.Tainted(patched(`[]`).HyperConverged))

	repeat := func(n int, format string) string {
		var operations []string
		for i := range n {
			operations = append(operations, fmt.Sprintf(format, i))
		}
		return "[" + strings.Join(operations, ",") + "]"
	}
	for patch, cause := range map[string]string{
		`{"op": "add"}`: "not a JSON patch",
		`[{"op": "test", "path": "/spec/config/featureGates", "value": [null, null, null]}]`: "null values",
		`[{"op": "add", "path": "/metadata/name", "value": "x"}]`:                            `"/metadata/name" is not under /spec/`,
		`[{"op": "remove", "path": "/spec"}]`:                                                `"/spec" is not under /spec/`,
		`[{"op": "move", "from": "/spec", "path": "/spec/a"}]`:                               `"/spec" is not under /spec/`,
		`[{"op": "replace", "path": "/spec/missing/a", "value": 1}]`:                         "/spec/missing/a",
		repeat(257, `{"op": "add", "path": "/spec/a%d", "value": 1}`):                        "257 operations, and the limit is 256",
		repeat(60, `{"op": "copy", "from": "/spec/config", "path": "/spec/config/%d"}`):      "exceeding the limit 262144",
		"[" + strings.Repeat(" ", 64<<10) + "]":                                              "the limit is 65536",
	} {
		in := patched(patch)
		_, err := cdi.Render(in)
		assert.ErrorContains(t, err, "metadata.annotations["+hcov1.AnnotationCDIPatch+"]", cause)
		assert.ErrorContains(t, err, cause)
		_, err = ssp.Render(in)
		assert.NoError(t, err, cause)
	}
}

func TestAKeyGoesOnlyIfThePatchSaysSo(t *testing.T) {
	const unpatched = `{a: {b: {c: 1, d: 2}, e/f: 3, list: [{g: 4}, {h: 5}]}}`
	for name, tc := range map[string]struct{ patch, want string }{
		"add":                 {`{op: add, path: /spec/a, value: {b: {c: 9}, x: 9}}`, `{a: {b: {c: 9, d: 2}, e/f: 3, x: 9, list: [{g: 4}, {h: 5}]}}`},
		"replace":             {`{op: replace, path: /spec/a, value: {}}`, unpatched},
		"null":                {`{op: add, path: /spec/a, value: {b: {c: null}, list: null}}`, `{a: {b: {d: 2}, e/f: 3}}`},
		"a list":              {`{op: add, path: /spec/a, value: {list: [{x: 9, z: null}]}}`, `{a: {b: {c: 1, d: 2}, e/f: 3, list: [{x: 9}]}}`},
		"remove":              {`{op: remove, path: /spec/a/e~1f}, {op: remove, path: /spec/a/list/0}`, `{a: {b: {c: 1, d: 2}, list: [{h: 5}]}}`},
		"remove and then add": {`{op: remove, path: /spec/a}, {op: add, path: /spec/a, value: {x: 9}}`, `{a: {x: 9}}`},
		"move":                {`{op: move, from: /spec/a/b, path: /spec/x}`, `{a: {e/f: 3, list: [{g: 4}, {h: 5}]}, x: {c: 1, d: 2}}`},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := specpatch.Apply(rendertest.Object(t, unpatched).Object, asJSON(t, tc.patch), nil)
			require.NoError(t, err)
			assert.Equal(t, rendertest.Object(t, tc.want).Object, got)
		})
	}
}

func asJSON(t *testing.T, operations string) string {
	t.Helper()
	patch, err := yaml.YAMLToJSON([]byte("[" + operations + "]"))
	require.NoError(t, err)
	return string(patch)
}

// adding returns an input whose patch gives the value to a field of the component's spec.
func adding(t *testing.T, c component.Component, path, value string) settings.Input {
	t.Helper()
	return rendertest.Annotated(rendertest.Input(t, `{}`), c.PatchAnnotation, asJSON(t, `{op: add, path: /spec/`+path+`, value: `+value+`}`))
}

func TestTheResultMustFitOurTypes(t *testing.T) {
	for _, tc := range []struct{ kind, path, value, want string }{
		{"CDI", "config/preallocation", `"true"`, "CDI's spec.config.preallocation must be true or false"},
		{"CDI", "config/featureGates/-", `1`, "spec.config.featureGates[3] must be a string"},
		{"CDI", "config/featureGates", `a`, "spec.config.featureGates must be a list"},
		{"CDI", "infra/nodeSelector", `{a: true}`, "spec.infra.nodeSelector.a must be a string"},
		{"SSP", "templateValidator/replicas", `1.5`, "spec.templateValidator.replicas must be an integer"},
		{"SSP", "templateValidator/replicas", `3000000000`, "must be an integer of 32 bits"},
		{"KubeVirt", "configuration/developerConfiguration/diskVerification/memoryLimit", `"1e-999999999"`, "memoryLimit must be a quantity"},
		{"NetworkAddonsConfig", "ovs", `true`, "spec.ovs must be an object"},
		{"KubeVirt", "configuration/migrations/bandwidthPerMigration", `64000000`, ""},
		{"KubeVirt", "configuration/unknown", `[1, a]`, ""},
		{"CDI", "config", `null`, ""},
	} {
		problems := component.Validate(adding(t, component.Named(tc.kind), tc.path, tc.value))
		if tc.want == "" {
			assert.Empty(t, problems, tc.path)
		} else if assert.Len(t, problems, 1, tc.path) {
			assert.ErrorContains(t, problems[0], tc.want)
		}
	}
}

func TestTheResultMustFitTheCRD(t *testing.T) {
	crd := rendertest.Object(t, `
spec:
  versions:
  - {name: v1alpha1, schema: {openAPIV3Schema: {properties: {spec: {type: string}}}}}
  - name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              uninstallStrategy: {enum: [NotWhatWeRender]}
              priorityClass: {type: string}
              size: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
              extras: {type: array, items: {required: [name, mode], properties: {name: {type: string}, mode: {default: a, enum: [a]}}}}`)
	for _, tc := range []struct{ path, value, want string }{
		{"extras", `[{name: a}]`, ""},
		{"size", `1`, ""},
		{"unknown", `1`, ""},
		{"priorityClass", `1`, "CDI's spec.priorityClass must be a string"},
		{"extras", `[{name: 1}]`, "CDI's spec.extras[0].name must be of type string"},
		{"extras", `[{name: a, mode: b}]`, "spec.extras[0].mode should be one of [a]"},
		{"extras", `[{}]`, "spec.extras[0].name is required"},
	} {
		in := adding(t, cdi, tc.path, tc.value)
		in.Schemas = map[string]served.Schema{cdi.Kind: served.SchemaOf(crd, cdi.Version)}
		if problems := component.Validate(in); tc.want == "" {
			assert.Empty(t, problems, tc.value)
		} else if assert.Len(t, problems, 1, tc.value) {
			assert.ErrorContains(t, problems[0], tc.want)
		}
	}
}
