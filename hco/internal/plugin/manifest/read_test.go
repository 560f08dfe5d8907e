package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"
)

const (
	head   = "apiVersion: hco.kubevirt.io/v1beta1\nkind: HyperConverged\nmetadata: {name: kubevirt-hyperconverged}\n"
	headV1 = "apiVersion: hco.kubevirt.io/v1\nkind: HyperConverged\nmetadata: {name: kubevirt-hyperconverged}\n"
	plain  = head + "spec:\n  scratchSpaceStorageClass: fast\n  enableCommonBootImageImport: no\n"
	inJSON = "{\n\t\"apiVersion\": \"hco.kubevirt.io/v1beta1\", \"kind\": \"HyperConverged\", \"metadata\": {\"name\": \"kubevirt-hyperconverged\"},\n" +
		"\t\"spec\": {\"scratchSpaceStorageClass\": \"fast\", \"enableCommonBootImageImport\": false}, \"status\": {\"later\": 1}\n}"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"plain":             plain,
		"CRLF and a BOM":    "\uFEFF" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16":            wide,
		"several documents": "---\n# empty\n---\nkind: Namespace\n---\n" + plain + "---\n",
		"JSON":              inJSON,
		"a stream of JSON":  `{"apiVersion": "v1", "kind": "Namespace"}` + inJSON,
		"JSON's escapes":    strings.Replace(inJSON, `"later"`, `"a\/b \ud83d\ude00"`, 1),
		"a typed list": `{"apiVersion": "hco.kubevirt.io/v1beta1", "kind": "HyperConvergedList", "items": [` +
			strings.Replace(inJSON, `"apiVersion": "hco.kubevirt.io/v1beta1", "kind": "HyperConverged",`, "", 1) + `]}`,
		"a list in a list": `{"kind": "List", "items": [{"kind": "List", "items": [` + inJSON + `]}]}`,
		"an earlier anchor": "kind: List\nitems:\n- {kind: ConfigMap, data: &spec {scratchSpaceStorageClass: fast}}\n" +
			"- {apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, metadata: {name: kubevirt-hyperconverged}, spec: {<<: *spec, enableCommonBootImageImport: off}}\n",
		"v1":          headV1 + "spec: {storage: {scratchSpaceStorageClass: fast}, workloadSources: {enableCommonBootImageImport: false}}",
		"kubectl get": `{"kind": "List", "items": [` + inJSON + `]}`,
	} {
		f, err := Read(strings.NewReader(text))
		require.NoError(t, err, name)
		assert.Equal(t, "fast", f.Spec.ScratchSpaceStorageClass, name)
		assert.Equal(t, new(false), f.Spec.EnableCommonBootImageImport, name)
		assert.EqualValues(t, "48h0m0s", f.Spec.CertConfig.CA.Duration, "%s: a default", name)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "no object in it has kind: HyperConverged",
		head + "spec: [\n":                   "line 4",
		plain + "---\n" + head + "spec: [\n": "line 11",
		strings.Replace(head, "v1beta1", "v2", 1): "line 1: apiVersion",
		strings.Replace(head, "kubevirt-", "", 1): "line 3: metadata.name",

		head + "spec:\n  infra:\n    nodePlacment: {}\n":                                   "line 6: spec.infra.nodePlacment: Forbidden: unknown field; did you mean nodePlacement?",
		head + "spec:\n  infra:\n    nodePlacement:\n      tolerations:\n      - kye: a\n": "line 8: spec.infra.nodePlacement.tolerations[0].kye",
		head + "spec:\n  scratchSpaceStorageClass: 7\n":                                    "line 5: spec.scratchSpaceStorageClass",
		head + "spec:\n  certConfig:\n    ca: {renewBefore: 1m}\n":                         "line 6: spec.certConfig.ca.renewBefore",
		head + "spec:\n  liveUpdateConfiguration: {maxGuest: '1e1.5'}\n":                   "line 5: spec.liveUpdateConfiguration",

		headV1 + "spec:\n  virtualization:\n    liveUpdateConfiguration: {maxGuest: '1e1.5'}\n":                                                "line 6: spec.virtualization.liveUpdateConfiguration",
		headV1 + "spec:\n  featureGates: [{name: a}, {name: A}]\n":                                                                             "line 5: spec.featureGates: Invalid value: a gate may be listed only once",
		headV1 + "spec:\n  featureGates: [{name: persistentReservation}]\n  storage: {persistentReservationConfiguration: {enabled: false}}\n": "contradicts spec.storage.persistentReservationConfiguration.enabled",
	} {
		_, err := Read(strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestWhatKubectlDropsDrawsAWarning(t *testing.T) {
	for text, want := range map[string]string{
		head + "---\n" + plain:                                "the file has 2 HyperConvergeds, and the last one counts",
		head + "spec: {}\n" + strings.TrimPrefix(plain, head): `line 5: mapping key "spec" already defined at line 4, and the last one counts`,
	} {
		f, err := Read(strings.NewReader(text))
		require.NoError(t, err, text)
		assert.Equal(t, "fast", f.Spec.ScratchSpaceStorageClass, text)
		assert.Equal(t, []string{want}, f.Warnings)
	}
}

func TestConvertingAFileAddsNoDefault(t *testing.T) {
	const beta, ga = "hco.kubevirt.io/v1beta1", "hco.kubevirt.io/v1"
	const limits = "liveMigrationConfig: {completionTimeoutPerGiB: 9, parallelOutboundMigrationsPerNode: 9}"
	for _, c := range []struct {
		text, to, spec string
		notes          int
	}{
		{head, ga, `null`, 3},
		{plain, beta, `{scratchSpaceStorageClass: fast, enableCommonBootImageImport: false}`, 0},
		{head + "spec: {featureGates: {declarativeHotplugVolumes: false}, " + limits + "}", ga,
			`{featureGates: [{name: declarativeHotplugVolumes, state: Disabled}], virtualization: {` + limits + `}}`, 0},
		{headV1 + "spec: {featureGates: [{name: alignCPUs}], virtualization: {" + limits + "}}", beta, `{featureGates: {alignCPUs: true}, ` + limits + `}`, 1},
	} {
		f, err := Read(strings.NewReader(c.text))
		require.NoError(t, err, c.text)
		converted, notes, err := f.In(c.to)
		require.NoError(t, err, c.text)
		spec, err := yaml.Marshal(converted.Object["spec"])
		require.NoError(t, err)
		assert.YAMLEq(t, c.spec, string(spec))
		assert.Len(t, notes, c.notes, c.text)
	}
}
