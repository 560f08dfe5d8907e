package decode

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestInto(t *testing.T) {
	for quantity, refusal := range map[string]string{
		"1Gi": "", "1e99": "", "1e-09": "", "1E": "",
		"1e1.5":                      `memory: "1e1.5" is not a quantity`,
		"1e-999999999":               "more than two digits",
		"1E+100":                     "more than two digits",
		"1000e99":                    "more than two digits",
		strings.Repeat("1", 200_000): "longer than 64 characters",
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

func TestResourceDecodesByTypeAndKeepsWhatItCan(t *testing.T) {
	text := map[string]any{"maxGuest": "lots"}
	bad := map[string]any{"requests": map[string]any{"storage": "1000e99"}}
	claim, undecodable := Resource[corev1.PersistentVolumeClaim](&unstructured.Unstructured{Object: map[string]any{
		"metadata": map[string]any{"annotations": text},
		"spec":     map[string]any{"volumeName": "v", "selector": map[string]any{"matchLabels": text}, "resources": bad},
		"status":   map[string]any{"phase": "Bound", "capacity": bad["requests"]},
	}})
	assert.Equal(t, "lots", claim.Annotations["maxGuest"])
	assert.Equal(t, "lots", claim.Spec.Selector.MatchLabels["maxGuest"])
	assert.Equal(t, "v", claim.Spec.VolumeName)
	assert.Equal(t, corev1.PersistentVolumeClaimStatus{Phase: "Bound"}, claim.Status)
	if assert.Len(t, undecodable, 1) {
		assert.Equal(t, "spec.resources", undecodable[0].Field)
	}
}
