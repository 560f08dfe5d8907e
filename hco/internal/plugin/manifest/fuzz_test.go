package manifest

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/validation"
)

// A file is either refused, or is good for all that the plugin goes on to do with it.
func FuzzRead(f *testing.F) {
	const head = "kind: HyperConverged\nmetadata: {name: kubevirt-hyperconverged}\napiVersion: hco.kubevirt.io/"
	for _, text := range []string{
		head + "v1beta1\nspec:\n  featureGates: {alignCPUs: true}\n  resourceRequirements: {storageWorkloads: {limits: {memory: 1Gi}}}\n",
		head + "v1\nspec: &s {featureGates: [{name: alignCPUs}], storage: {vmStateStorageClass: a}}\nstatus: *s\n",
		"\ufeff---\r\n# none\r\n---\r\n" + head + "v1beta1\nspec: {certConfig: {ca: {duration: 48h}}, typo: 1}\n",
		head + "v1beta1\nspec: {dataImportCronTemplates: [{metadata: {name: a}, spec: {schedule: '@daily', managedDataSource: a, template: {spec: {}}}}]}",
		`{"kind": "HyperConvergedList", "apiVersion": "hco.kubevirt.io/v1", "items": [{"metadata": {"name": "kubevirt-hyperconverged"}}, {}]}`,
		"\xff\xfek\x00", "",
	} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := Read(bytes.NewReader(text))
		if err != nil {
			require.NotEmpty(t, err.Error())
			return
		}
		objects, err := Objects(bytes.NewReader(text))
		require.NoError(t, err)
		require.Len(t, objects, len(file.Others)+1)
		_ = file.Mistakes(validation.Problems(settings.Input{HyperConverged: file.HyperConverged}))
		for version := range convert.To {
			if converted, _, err := file.In(version); err == nil {
				require.Equal(t, version, converted.GetAPIVersion())
			}
		}
	})
}
