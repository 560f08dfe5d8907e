package kind

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
)

func TestKindDeploymentGoesUnavailableUnderALastingFailure(t *testing.T) {
	// With the shipped grace and probes: this is what an administrator, or OLM, would see.
	k := harness.NewKind(t, "only a kubelet turns /readyz into a Deployment's status")
	waitDeployment(k, harness.HCO, corev1.ConditionTrue)
	pod := k.Pods(harness.HCO)[0]

	webhook := k.CreateYAML(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: broken}
webhooks:
  - name: broken.example.com
    clientConfig: {url: %q}
    rules: [{apiGroups: [cdi.kubevirt.io], apiVersions: ["*"], resources: [cdis], operations: [CREATE]}]
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]`, k.UntrustedURL()))[0]
	k.Eventually(func(c *assert.CollectT) {
		assert.ErrorContains(c, k.Client.Create(t.Context(), cdi(), client.DryRunAll), "broken.example.com")
	})

	k.Create(hyperConverged())
	waitUnavailable(k, "x509")
	waitDeployment(k, harness.HCO, corev1.ConditionFalse)

	k.Delete(webhook)
	waitHealthy(k)
	waitDeployment(k, harness.HCO, corev1.ConditionTrue)
	assert.Equal(t, pod.UID, k.Pods(harness.HCO)[0].UID, "it heals in the same pod")
}
