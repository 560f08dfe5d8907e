package pause

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var noon = time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)

func annotated(values map[string]string) *metav1.ObjectMeta {
	hc := &metav1.ObjectMeta{Annotations: map[string]string{"example.com/other": "ignored"}}
	for name, value := range values {
		hc.Annotations["pause.hco.kubevirt.io/"+name] = value
	}
	return hc
}

func TestOneAnnotation(t *testing.T) {
	for _, tc := range []struct{ name, value, inForce, problem string }{
		{"all", "2030-01-02T15:00:00Z", "the whole stack is paused until 2030-01-02T15:00:00Z", ""},
		{"kubevirt", " 2030-01-02T15:00:00.5+02:00\n new  storage\n", "KubeVirt is paused until 2030-01-02T13:00:00Z (new storage)", ""},
		{"ssp", "2030-01-02T12:00:00Z has just ended", "", ""},
		{"ssp", "true", "", "must be the time at which the pause ends"},
		{"ssp", "2h", "", "must be the time at which the pause ends"},
		{"ssp", "", "", "must be the time at which the pause ends"},
		{"ssp", "9999-12-31T23:59:59Z", "", "before the year 9999"},
		{"KubeVirt", "2030-01-02T15:00:00Z", "", "one of all, kubevirt, cdi,"},
	} {
		t.Run(tc.name+"="+tc.value, func(t *testing.T) {
			hc := annotated(map[string]string{tc.name: tc.value})
			var inForce string
			for _, p := range InForce(hc, noon) {
				inForce += p.String()
				assert.Zero(t, p.Until.Nanosecond())
				assert.Equal(t, p.String(), InForce(annotated(map[string]string{tc.name: p.Value()}), noon)[0].String(), "its value reads back")
			}
			assert.Equal(t, tc.inForce, inForce)
			assert.Equal(t, tc.inForce == "" && tc.problem == "", len(Ended(hc, noon)) == 1)
			if tc.problem == "" {
				assert.Empty(t, Validate(hc))
			} else {
				assert.ErrorContains(t, Validate(hc).ToAggregate(), tc.problem)
			}
		})
	}
}

func TestThePauseThatEndsLastHoldsAComponent(t *testing.T) {
	hc := annotated(map[string]string{"all": "2030-01-02T14:00:00Z", "cdi": "2030-01-02T13:00:00Z", "ssp": "2030-01-02T15:00:00Z", "typo": ""})
	for kind, scope := range map[string]string{"KubeVirt": All, "CDI": All, "SSP": "SSP"} {
		require.NotNil(t, InForce(hc, noon).Of(kind), kind)
		assert.Equal(t, scope, InForce(hc, noon).Of(kind).Scope, kind)
	}
	assert.Nil(t, InForce(hc, noon.Add(2*time.Hour)).Of("CDI"))

	hc.DeletionTimestamp = &metav1.Time{Time: noon}
	assert.Empty(t, InForce(hc, noon), "an uninstall ends every pause")
}
