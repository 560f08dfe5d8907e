package override

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

var gates = Gates{Enabled: []string{"c", "on"}, Disabled: []string{"c", "off"}}

// FuzzMerge shows that no fragment panics, that none is changed by its use, and that a second merge changes nothing.
func FuzzMerge(f *testing.F) {
	f.Add(`{"a": {"b": 1}, "c": {"on": ["A", "B"]}}`, `{"a": {"b": "(unset)", "d": {}}, "c": {"on": {"A": false, "C": true}}}`)
	f.Add(`{"c": {"off": ["A"]}}`, `{"c": {"on": ["B"], "off": "(unset)"}, "e": null}`)
	f.Add(`{"c": 1}`, `{"c": {"on": {"A": {}}}}`)
	f.Fuzz(func(t *testing.T, specText, fragmentText string) {
		var spec, fragment map[string]any
		if utiljson.Unmarshal([]byte(specText), &spec) != nil || utiljson.Unmarshal([]byte(fragmentText), &fragment) != nil || spec == nil {
			t.Skip("not two objects")
		}
		written := runtime.DeepCopyJSON(fragment)
		if Merge(spec, fragment, gates) != nil {
			return
		}
		again := runtime.DeepCopyJSON(spec)
		require.NoError(t, Merge(again, fragment, gates))
		gates.Sort(spec)
		gates.Sort(again)
		assert.Equal(t, spec, again)
		assert.Equal(t, written, fragment)
	})
}
