package bundle

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"keelson.dev/tools/internal/release"
)

const bundleImage = "example.com/keelson/bundle:1.2.3"

func TestCatalogOffersTheBundle(t *testing.T) {
	dir := t.TempDir()
	files, err := Generate(root, rel.WithV1(), release.WithoutCDI())
	require.NoError(t, err)
	require.NoError(t, Replace(dir, files))

	catalog, err := Catalog(dir, bundleImage)
	require.NoError(t, err)
	documents := strings.Split(string(catalog["configs/keelson/catalog.yaml"].Data), "---\n")[1:]
	require.Len(t, documents, 3)

	assert.YAMLEq(t, `{schema: olm.package, name: keelson, defaultChannel: stable,
		icon: {mediatype: image/svg+xml, base64data: `+base64.StdEncoding.EncodeToString(icon)+`}}`, documents[0])
	assert.YAMLEq(t, `{schema: olm.channel, package: keelson, name: stable, entries: [{name: keelson.v1.2.3, skipRange: ">=0.0.0 <1.2.3"}]}`, documents[1])
	var offered catalogBundle
	require.NoError(t, yaml.UnmarshalStrict([]byte(documents[2]), &offered))
	assert.Equal(t, bundleImage, offered.Image)
	assert.Len(t, offered.RelatedImages, 3, "a mirror needs the two operators and the bundle")
	require.Len(t, offered.Properties, 5)
	assert.Equal(t, []property{
		{"olm.package", map[string]any{"packageName": "keelson", "version": "1.2.3"}},
		{"olm.gvk", map[string]any{"group": "hco.kubevirt.io", "version": "v1beta1", "kind": "HyperConverged"}},
		{"olm.gvk", map[string]any{"group": "hco.kubevirt.io", "version": "v1", "kind": "HyperConverged"}},
		{"olm.gvk", map[string]any{"group": "ssp.kubevirt.io", "version": "v1beta3", "kind": "SSP"}},
	}, offered.Properties[:4])
	assert.Subset(t, offered.Properties[4].Value, map[string]any{"displayName": "Keelson"})
}

func TestCatalogRefusals(t *testing.T) {
	_, err := Catalog(root+"/bundle", "bundle")
	assert.ErrorContains(t, err, `the bundle's image "bundle"`)

	empty := t.TempDir()
	_, err = Catalog(empty, bundleImage)
	assert.ErrorContains(t, err, "read the bundle in "+empty)
}
