package chart

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	"sigs.k8s.io/yaml"

	"keelson.dev/tools/internal/release"
)

const root = "../../.."

func TestTheBaseIsWhereTheTemplatesLook(t *testing.T) {
	files, err := Generate(root, release.Release{Version: "1.2.3", Registry: "example.com/k"})
	require.NoError(t, err)
	assert.Contains(t, string(files["keelson/Chart.yaml"].Data), "version: 1.2.3")
	assert.Contains(t, files, "keelson/templates/_helpers.tpl")

	for _, folder := range []string{"base", "v1"} {
		assert.Contains(t, string(files["keelson/"+folder+"/hco-operator/ClusterRole.yaml"].Data), "name: keelson-viewer")
	}

	var folders []string
	for _, op := range release.Operators() {
		folder := "keelson/base/" + op.Name()
		folders = append(folders, folder)
		assert.Contains(t, string(files[folder+"/Deployment.yaml"].Data), "image: example.com/k/"+op.Name()+":1.2.3")
		assert.Contains(t, string(files[folder+"/CustomResourceDefinition.yaml"].Data), "helm.sh/resource-policy: keep")
	}
	for name := range files {
		if strings.HasPrefix(name, "keelson/base/") {
			assert.Contains(t, folders, path.Dir(name), "no template would install %s", name)
		}
	}
}

func TestTheVersionMustBeSemantic(t *testing.T) {
	_, err := Generate(root, release.Release{Version: "latest", Registry: "example.com/k"})
	assert.ErrorContains(t, err, `"latest"`)
}

func TestAnUnknownFieldOfTheSpecIsRefused(t *testing.T) {
	files, err := Generate(root, release.Release{Version: "1.2.3", Registry: "example.com/k"})
	require.NoError(t, err)
	var schema spec.Schema
	require.NoError(t, json.Unmarshal(files["keelson/values.schema.json"].Data, &schema))

	for _, tc := range []struct{ version, spec, refused string }{
		{"v1beta1", `{infra: {nodePlacement: {nodeSelector: {any: label}}}, scratchSpaceStorageClass: null}`, ""},
		{"v1beta1", `{dataImportCronTemplates: [{metadata: {name: a, annotations: {any: text}}}]}`, ""},
		{"v1beta1", `{infra: {nodePlacment: {}}}`, "nodePlacment"},
		{"v1beta1", `{dataImportCronTemplates: [{spec: {shedule: daily}}]}`, "shedule"},
		{"v1beta1", `{storage: {}}`, "storage"},
		{"v1", `{storage: {scratchSpaceStorageClass: fast}, featureGates: [{name: alignCPUs}]}`, ""},
		{"v1", `{scratchSpaceStorageClass: fast}`, "scratchSpaceStorageClass"},
	} {
		var content map[string]any
		require.NoError(t, yaml.Unmarshal([]byte(tc.spec), &content))
		err := validate.AgainstSchema(new(schema.Definitions[tc.version]), content, strfmt.Default)
		if tc.refused == "" {
			assert.NoError(t, err, tc.spec)
		} else {
			assert.ErrorContains(t, err, tc.refused)
		}
	}
}

// Helm 4 and Flux apply it over an existing CRD, so any other definition could prune what is stored.
func TestTheBootstrapCRDIsThatOfTheTemplates(t *testing.T) {
	files, err := Generate(root, release.Release{Version: "1.2.3", Registry: "example.com/k"})
	require.NoError(t, err)
	var first, templated apiextensionsv1.CustomResourceDefinition
	require.NoError(t, yaml.Unmarshal(files["keelson/charts/bootstrap/crds/hyperconvergeds.hco.kubevirt.io.yaml"].Data, &first))
	require.NoError(t, yaml.Unmarshal(files["keelson/base/hco-operator/CustomResourceDefinition.yaml"].Data, &templated))
	require.Len(t, first.Spec.Versions, 1)
	assert.Equal(t, templated.Spec, first.Spec)
	assert.Subset(t, first.Annotations, templated.Annotations)
	assert.Contains(t, string(files["keelson/Chart.yaml"].Data), "condition: gitops")
}
