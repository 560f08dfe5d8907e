package decode

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

// A quantity that is accepted must decode wherever a client meets it, and again in the form in which we write it.
func FuzzQuantity(f *testing.F) {
	for _, text := range []string{"1Gi", "0.5", "100m", "1e3", "1e1.5", "1e-999999999", "1e99", "+.5E+08", " 1Ki", "9999999999999999999999Ei", "1000000000000000000000", "1000E", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var typed corev1.ResourceRequirements
		decodeErr := Into(map[string]any{"limits": map[string]any{"memory": text}}, &typed)
		value, err := Quantity(text)
		if err != nil {
			require.Less(t, len(err.Error()), 512)
			return
		}
		require.NoError(t, decodeErr)
		again, err := Quantity(value.String())
		require.NoError(t, err, "the canonical form %s", &value)
		require.Zero(t, value.Cmp(again), "%s is written as %s", text, &value)
	})
}
