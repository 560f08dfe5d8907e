package kind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func TestKindDeploymentGoesUnavailableUnderALastingFailure(t *testing.T) {
	// With the shipped grace and probes: this is what an administrator, or OLM, would see.
	k := harness.NewKind(t, "only a kubelet turns /readyz into a Deployment's status")
	waitDeployment(k, harness.HCO, corev1.ConditionTrue)
	pod := k.Pods(harness.HCO)[0]

	webhook := k.BrokenWebhook(`{apiGroups: [cdi.kubevirt.io], apiVersions: ["*"], resources: [cdis], operations: [CREATE]}`, func() error {
		return k.Client.Create(t.Context(), the.CDI(), client.DryRunAll)
	})

	k.Create(the.HyperConverged())
	waitUnavailable(k, "x509")
	waitDeployment(k, harness.HCO, corev1.ConditionFalse)

	k.Delete(webhook)
	waitHealthy(k)
	waitDeployment(k, harness.HCO, corev1.ConditionTrue)
	assert.Equal(t, pod.UID, k.Pods(harness.HCO)[0].UID, "it heals in the same pod")
}
