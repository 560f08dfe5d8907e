package crds

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/decode"
)

func TestSchemasAdmitOnlyQuantitiesThatDecode(t *testing.T) {
	all, err := Load()
	require.NoError(t, err)
	require.Len(t, all, 5)
	encoded, err := json.Marshal(all)
	require.NoError(t, err)
	assert.NotContains(t, string(encoded), `[eE](\\+|-)?(([0-9]+`, "a generated pattern is left")

	volumes := all[3]
	require.Equal(t, cdiv1.DataVolumeCRDName, volumes.Name)
	storage := volumes.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["storage"]
	pattern := regexp.MustCompile(storage.Properties["resources"].Properties["requests"].AdditionalProperties.Schema.Pattern)

	for _, text := range []string{"30Gi", "1.5G", "1e9", "1E+3", "1E", "100m", "1e1.5", "1e.5", "1e99999999999999999999", "1000e99", strings.Repeat("1", 61) + "e39"} {
		_, err := decode.Quantity(text)
		assert.Equal(t, err == nil, pattern.MatchString(text), text)
	}
}
