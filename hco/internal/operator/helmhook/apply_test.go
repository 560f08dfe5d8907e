package helmhook

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
)

func TestSettled(t *testing.T) {
	healthy := &hcov1.HyperConverged{Status: hcov1.HyperConvergedStatus{
		Versions:   []hcov1.Version{{Name: hcov1.OperatorVersionName, Version: "2"}},
		Conditions: []metav1.Condition{{Type: hcov1.ConditionReady, Status: "True", Message: "the cause"}},
		Components: []hcov1.ComponentStatus{{Name: "KubeVirt", State: hcov1.ComponentHealthy, Version: "v1.9.0"}},
	}}
	expected := component.Versions{"KubeVirt": "v1.9.0"}
	assert.NoError(t, settled(healthy, "2", expected))

	for want, spoil := range map[string]func(*hcov1.HyperConverged){
		"being deleted":          func(hc *hcov1.HyperConverged) { hc.DeletionTimestamp = &metav1.Time{} },
		"has not seen this spec": func(hc *hcov1.HyperConverged) { hc.Generation++ },
		"has not seen":           func(hc *hcov1.HyperConverged) { hc.Status.Conditions = nil },
		"the cause":              func(hc *hcov1.HyperConverged) { hc.Status.Conditions[0].Status = "False" },
		"KubeVirt is not at":     func(hc *hcov1.HyperConverged) { hc.Status.Components[0].Version = "v1.8.4" },
		"not at version 2":       func(hc *hcov1.HyperConverged) { hc.Status.Versions[0].Version = "1" },
	} {
		hc := healthy.DeepCopy()
		spoil(hc)
		assert.ErrorContains(t, settled(hc, "2", expected), want)
	}
}
