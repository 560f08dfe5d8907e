package goldenimages

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/model/render/rendertest"
)

func TestBuiltInSources(t *testing.T) {
	const published = "quay.io/containerdisks/fedora:latest"
	assert.Contains(t, BuiltInSources(""), Source{"fedora-image-cron", published, published})
	assert.Contains(t, BuiltInSources("mirror.example:5000/quay"),
		Source{"fedora-image-cron", published, "mirror.example:5000/quay/containerdisks/fedora:latest"})
}

func TestAMirrorRedirectsOnlyTheBuiltInImages(t *testing.T) {
	const published, mirrored = "docker://quay.io/containerdisks/fedora:latest", "docker://mirror.example/containerdisks/fedora:latest"
	fromMirror := cdiv1.RegistrySource{URL: mirrored, SecretRef: "login", CertConfigMap: "ca"}
	template := func(name, url string) string {
		return fmt.Sprintf(`{metadata: {name: %s}, spec: {template: {spec: {source: {registry: {url: %q, secretRef: own}}}}}}`, name, url)
	}
	for _, tc := range []struct {
		name, templates, image string
		want                   cdiv1.RegistrySource
	}{
		{"a built-in image", "", "fedora-image-cron", fromMirror},
		{"an override with the published URL", template("fedora-image-cron", published), "fedora-image-cron", fromMirror},
		{"an override with another URL", template("fedora-image-cron", "docker://corp.example/fedora"), "fedora-image-cron",
			cdiv1.RegistrySource{URL: "docker://corp.example/fedora", SecretRef: "own"}},
		{"a user's own image", template("own", published), "own", cdiv1.RegistrySource{URL: published, SecretRef: "own"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			spec := `{commonBootImageMirror: {registry: mirror.example, secretRef: login, certConfigMap: ca}, dataImportCronTemplates: [` + tc.templates + `]}`
			in := rendertest.Input(t, spec)
			images, problems := InForce(in)
			require.Empty(t, problems)

			sources := map[string]cdiv1.RegistrySource{}
			for _, image := range images {
				sources[image.Name] = *image.Spec.Template.Spec.Source.Registry
			}
			assert.Equal(t, tc.want, sources[tc.image])
			assert.Equal(t, rendertest.Input(t, spec), in, "the input is left alone")
		})
	}
}
