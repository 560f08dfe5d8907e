package admission

import (
	"context"
	"fmt"
	"net/http"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/pass"
)

// Conversion is the conversion webhook of one CRD. Unlike the other webhooks, it cannot fail open.
type Conversion struct {
	// Port is zero if it is off.
	Port int
	CRD  cache.Outline
	// Stanza is what the CRD should hold, without the CA. It names a Service.
	Stanza  *apiextensionsv1.CustomResourceConversion
	Handler http.Handler
}

// readCRD returns nil while there is nothing to convert.
func (c *controller) readCRD(ctx context.Context) (*apiextensionsv1.CustomResourceDefinition, error) {
	if c.conversion.Port == 0 {
		return nil, nil
	}
	crd, err := c.conversion.CRD.Get(ctx)
	if crd == nil || len(crd.Spec.Versions) < 2 {
		return nil, err
	}
	return crd, nil
}

// converter returns where the CRD tells the API server to call. That is empty if it has no stanza.
// It is a URL if the user has pointed the CRD at an operator that runs outside the cluster.
func (r *run) converter() apiextensionsv1.WebhookClientConfig {
	stanza := r.crd.Spec.Conversion
	if stanza == nil || stanza.Webhook == nil || stanza.Webhook.ClientConfig == nil {
		return apiextensionsv1.WebhookClientConfig{}
	}
	return *stanza.Webhook.ClientConfig
}

// conversionHost returns the name by which the API server is to call.
func (r *run) conversionHost() string {
	if address := r.converter().URL; address != nil {
		return urlHost(*address)
	}
	service := r.conversion.Stanza.Webhook.ClientConfig.Service
	return serviceHost(service.Name, service.Namespace)
}

// reconcileConversion serves a certificate on the conversion port, and points the CRD there.
func (r *run) reconcileConversion(ctx context.Context, p *pass.Pass) error {
	converter := r.converter()
	var hosts []string
	if converter.URL == nil { // Otherwise the user has told the API server what to trust, and that need not be in our bundle.
		hosts = []string{r.conversionHost()}
	}
	data, err := r.conversionCertificate(hosts)
	if data == nil {
		return err
	}
	if err := r.server.conversion.serve(p, data, hosts); err != nil {
		return fmt.Errorf("conversion: %w", err)
	}

	incumbent := ptr.Deref(converter.Service, apiextensionsv1.ServiceReference{}).Namespace
	if converter.URL != nil || !r.mayRegister(ctx, p, incumbent) {
		return nil
	}
	wanted := r.crd.DeepCopy()
	delete(wanted.Annotations, certs.InjectAnnotation)
	wanted.Spec.Conversion = r.conversion.Stanza.DeepCopy()
	wanted.Spec.Conversion.Webhook.ClientConfig.CABundle = data[certs.Bundle]
	p.Edit(ctx, apply.Edit{Before: r.crd, After: wanted, DropReply: true})
	return nil
}

// conversionCertificate falls back on a self-issued one if the provided one is not good for the hosts. OLM's never is:
// it is for OLM's own Service, which drops a pod that is not ready.
func (r *run) conversionCertificate(hosts []string) (certs.Data, error) {
	if r.provided == nil {
		return r.selfIssued()
	}
	if _, err := load(r.provided, hosts); err != nil && len(hosts) > 0 {
		return r.selfIssued()
	}
	return r.provided, nil
}
