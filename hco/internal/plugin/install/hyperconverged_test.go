package install

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestAFileIsRecordedOnlyIfItFits(t *testing.T) {
	kib := func(n int) string { return strings.Repeat("x", n<<10) }
	for name, tc := range map[string]struct {
		spec      string
		own, live map[string]string
		recorded  bool
	}{
		"a small file":               {spec: kib(1), recorded: true},
		"a large one, applied again": {spec: kib(200), live: map[string]string{corev1.LastAppliedConfigAnnotation: kib(200)}, recorded: true},
		"a spec above the limit":     {spec: kib(300)},
		"an annotation counts twice": {own: map[string]string{"note": kib(150)}},
		"one in the cluster counts":  {spec: kib(150), live: map[string]string{"note": kib(150)}},
	} {
		hc := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"a": tc.spec}}}
		hc.SetAnnotations(tc.own)
		require.NoError(t, RecordAsApplied(hc, tc.live))
		assert.Equal(t, tc.recorded, hc.GetAnnotations()[corev1.LastAppliedConfigAnnotation] != "", name)
	}
}
