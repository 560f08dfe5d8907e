package decode

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestInto(t *testing.T) {
	for quantity, refusal := range map[string]string{
		"1Gi": "", "1e99": "", "1e-09": "", "1E": "",
		"1e1.5":        `memory: "1e1.5" is not a quantity`,
		"1e-999999999": "more than two digits",
		"1E+100":       "more than two digits",
	} {
		var pod corev1.PodSpec
		err := Into(map[string]any{
			"nodeSelector": map[string]any{"commit": "123e4567"},
			"containers":   []any{map[string]any{"resources": map[string]any{"limits": map[string]any{"memory": quantity}}}},
		}, &pod)
		if refusal != "" {
			assert.ErrorContains(t, err, refusal)
		} else if assert.NoError(t, err, quantity) {
			assert.Positive(t, pod.Containers[0].Resources.Limits.Memory().Sign(), quantity)
		}
	}
}
