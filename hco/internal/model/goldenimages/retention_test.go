package goldenimages

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestRetained(t *testing.T) {
	in := func(namespace string) []string {
		return []string{namespace + "/os", namespace + "/os-amd64", namespace + "/os-arm64", namespace + "/os-s390x"}
	}
	for template, want := range map[string][]string{
		`{spec: {managedDataSource: os}}`: in("kubevirt-os-images"),
		`{metadata: {namespace: team}, spec: {managedDataSource: os, retentionPolicy: All}}`:                          in("team"),
		`{spec: {managedDataSource: os, retentionPolicy: None}}`:                                                      nil,
		`{metadata: {annotations: {` + hcov1.AnnotationEnableTemplate + `: "false"}}, spec: {managedDataSource: os}}`: nil,
		`{}`: nil,
	} {
		var spec hcov1.HyperConvergedSpec
		require.NoError(t, yaml.Unmarshal([]byte(`dataImportCronTemplates: [`+template+`]`), &spec))
		var got []string
		for key := range Retained(spec) {
			got = append(got, key.String())
		}
		assert.ElementsMatch(t, want, got, template)
	}
}
