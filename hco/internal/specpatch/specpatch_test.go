package specpatch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/render/rendertest"
	"keelson.dev/hco/internal/settings"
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
