package harness

import (
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Webhooks returns the operator's webhook configuration, to read into.
func Webhooks(op Operator) *admissionregistrationv1.ValidatingWebhookConfiguration {
	return &admissionregistrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: op.Name()}}
}

// waitWebhooksTrusted waits for the last write of an operator's start, if it has webhooks. They fail
// open, so a test of a refusal must still wait for that refusal.
func (c *Cluster) waitWebhooksTrusted(op Operator) {
	c.t.Helper()
	c.onChange(func(t *assert.CollectT, follow func(client.Object)) {
		configuration := Webhooks(op)
		follow(configuration)
		require.NoError(t, client.IgnoreNotFound(c.Client.Get(c.ctx, client.ObjectKeyFromObject(configuration), configuration)))
		for _, hook := range configuration.Webhooks {
			assert.NotEmpty(t, hook.ClientConfig.CABundle, hook.Name)
		}
	})
}

// BrokenWebhook registers a webhook that fails closed with a certificate error, and waits until the probe meets it.
func (c *Cluster) BrokenWebhook(rule string, probe func() error) client.Object {
	c.t.Helper()
	// The API server can reach itself, but does not trust its own certificate as a webhook's.
	webhook := c.CreateYAML(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: broken}
webhooks:
  - name: broken.example.com
    clientConfig: {url: %q}
    rules: [%s]
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]`, c.backend.apiServerURL()+"/untrusted", rule))[0]
	c.Eventually(func(t *assert.CollectT) { assert.ErrorContains(t, probe(), "broken.example.com") })
	return webhook
}
