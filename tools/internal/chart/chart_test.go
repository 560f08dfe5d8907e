package chart

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/tools/internal/release"
)

const root = "../../.."

func TestTheBaseIsWhereTheTemplatesLook(t *testing.T) {
	files, err := Generate(root, release.Release{Version: "1.2.3", Registry: "example.com/k"})
	require.NoError(t, err)
	assert.Contains(t, string(files["keelson/Chart.yaml"].Data), "version: 1.2.3")
	assert.Contains(t, files, "keelson/templates/_helpers.tpl")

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
