package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	head  = "apiVersion: hco.kubevirt.io/v1beta1\nkind: HyperConverged\nmetadata: {name: kubevirt-hyperconverged}\n"
	plain = head + "spec:\n  scratchSpaceStorageClass: fast\n  enableCommonBootImageImport: no\n"
	json  = "{\n\t\"apiVersion\": \"hco.kubevirt.io/v1beta1\", \"kind\": \"HyperConverged\", \"metadata\": {\"name\": \"kubevirt-hyperconverged\"},\n" +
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
		"JSON":              json,
		"kubectl get":       `{"kind": "List", "items": [` + json + `]}`,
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
		"":                            "no object in it has kind: HyperConverged",
		plain + "---\n" + plain:       "on line 1 and another on line 8",
		head + "spec: [\n":            "line 4",
		head + "spec: {}\nspec: {}\n": `line 5: mapping key "spec" already defined at line 4`,
		strings.Replace(head, "v1beta1", "v1", 1): "line 1: apiVersion",
		strings.Replace(head, "kubevirt-", "", 1): "line 3: metadata.name",

		head + "spec:\n  infra:\n    nodePlacment: {}\n":                                   "line 6: spec.infra.nodePlacment: Forbidden: unknown field; did you mean nodePlacement?",
		head + "spec:\n  infra:\n    nodePlacement:\n      tolerations:\n      - kye: a\n": "line 8: spec.infra.nodePlacement.tolerations[0].kye",
		head + "spec:\n  scratchSpaceStorageClass: 7\n":                                    "line 5: spec.scratchSpaceStorageClass",
		head + "spec:\n  certConfig:\n    ca: {renewBefore: 1m}\n":                         "line 6: spec.certConfig.ca.renewBefore",
		head + "spec:\n  liveUpdateConfiguration: {maxGuest: '1e1.5'}\n":                   "line 5: spec.liveUpdateConfiguration",
	} {
		_, err := Read(strings.NewReader(text))
		assert.ErrorContains(t, err, want)
	}
}
