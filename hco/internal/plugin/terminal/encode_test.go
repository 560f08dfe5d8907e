package terminal

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestEncodersEscapeAndLoseNothing(t *testing.T) {
	for _, text := range []string{
		"naïve 名前", "\x1b[2J", "\x7f", "\u009b31m", "a\u0085b", "a\u202eb", "one\n\u2066two\n", "a\u2028b", "tab\tbed\nline", "\ufeff", "\U000e0041", `\` + "\u200f",
	} {
		value := map[string]any{text: []any{text}, "other": "yes"}

		encoded, err := JSON(value)
		require.NoError(t, err)
		assert.Equal(t, Lines(string(encoded)), string(encoded))
		var fromJSON map[string]any
		require.NoError(t, json.Unmarshal(encoded, &fromJSON))
		assert.Equal(t, value, fromJSON)

		encoded, err = YAML(value)
		require.NoError(t, err)
		assert.Equal(t, Lines(string(encoded)), string(encoded))
		var fromYAML map[string]any
		require.NoError(t, yaml.Unmarshal(encoded, &fromYAML))
		assert.Equal(t, value, fromYAML)
	}
}
