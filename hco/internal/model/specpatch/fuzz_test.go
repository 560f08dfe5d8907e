package specpatch_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"keelson.dev/hco/internal/model/specpatch"
)

// What a patch makes of a spec must be the same in every pass, and a fixed point, or the component would be written for ever.
func FuzzApply(f *testing.F) {
	const spec = `{"infra": {"replicas": 2}, "gates": ["a", "b"], "limits": {"memory": "1Gi"}, "cert": {"duration": "1h0m0s"}}`
	for _, patch := range []string{
		`[{"op": "add", "path": "/spec/gates/-", "value": "c"}, {"op": "remove", "path": "/spec/gates/-1"}]`,
		`[{"op": "replace", "path": "/spec/limits/memory", "value": "1024Mi"}, {"op": "add", "path": "/spec/cert/duration", "value": "90m"}]`,
		`[{"op": "copy", "from": "/spec/infra", "path": "/spec/workload/infra"}, {"op": "move", "from": "/spec/gates", "path": "/spec/a~1b"}]`,
		`[{"op": "test", "path": "/spec/none", "value": null}, {"op": "add", "path": "/spec/infra", "value": {"replicas": null, "n": 1.0}}]`,
		`[{"op": "add", "path": "/metadata/name", "value": 1}]`, `[null]`, `{}`, ``,
	} {
		f.Add(patch)
	}
	f.Fuzz(func(t *testing.T, patch string) {
		patched, err := specpatch.Apply(json.RawMessage(spec), patch, []string{"workload"})
		again, errAgain := specpatch.Apply(json.RawMessage(spec), patch, []string{"workload"})
		if err != nil {
			require.EqualError(t, errAgain, err.Error())
			return
		}
		require.Equal(t, patched, again)
		stored, err := specpatch.Apply(patched, "", nil)
		require.NoError(t, err)
		require.Equal(t, patched, stored)
	})
}
