package harness

import (
	"context"
	"fmt"

	"github.com/stretchr/testify/assert"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"keelson.dev/shared/kube"
)

// BreakUnrelatedAPIs adds another project's CRD whose conversion fails, and an aggregated API that has no server.
func (c *Cluster) BreakUnrelatedAPIs() {
	c.t.Helper()
	widget := standIn("dead.example.com", "Widget", apiextensionsv1.NamespaceScoped).inVersion("v1beta1")
	c.Serve(widget)
	c.Create(widget.Object(OperatorNamespace, "unconvertible"))

	crd := widget.CRD()
	c.Get(crd)
	preferred := crd.Spec.Versions[0]
	preferred.Name, preferred.Storage = "v1", false
	crd.Spec.Versions = append(crd.Spec.Versions, preferred)
	// The API server can reach itself, but does not trust its own certificate as a webhook's.
	crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{
		Strategy: apiextensionsv1.WebhookConverter,
		Webhook: &apiextensionsv1.WebhookConversion{
			ConversionReviewVersions: []string{"v1"},
			ClientConfig:             &apiextensionsv1.WebhookClientConfig{URL: new(c.backend.apiServerURL() + "/untrusted")},
		},
	}
	c.must("break the conversion of "+crd.Name, func(ctx context.Context) error { return c.Client.Update(ctx, crd) })
	c.Eventually(func(t *assert.CollectT) {
		_, err := c.Client.RESTMapper().RESTMapping(widget.GroupKind(), preferred.Name)
		assert.NoError(t, err)
	})

	c.CreateYAML(fmt.Sprintf(`{apiVersion: %s, kind: APIService, metadata: {name: v1.gone.example.com},
  spec: {group: gone.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, service: {namespace: default, name: missing}}}`,
		kube.APIService.GroupVersion()))
}
