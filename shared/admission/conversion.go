package admission

import (
	"context"
	"fmt"
	"net/http"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// Conversion is the conversion webhook of one CRD. Unlike the other webhooks, it cannot fail open.
type Conversion struct {
	// Port is zero if it is off.
	Port int
	CRD  string
	// Stanza is what the CRD should hold, without the CA. It names a Service.
	Stanza  *apiextensionsv1.CustomResourceConversion
	Handler http.Handler
}

// converted is a CRD that has a conversion webhook, or should have one.
type converted struct {
	*apiextensionsv1.CustomResourceDefinition
	// called is where the API server is told to call now. It is empty if there is no stanza.
	called apiextensionsv1.WebhookClientConfig
	host   string
}

// isUsers reports whether the user has pointed the CRD at an operator that runs outside the cluster.
func (c *converted) isUsers() bool { return c.called.URL != nil }

// readConverted returns nil while there is nothing to convert.
func (k *keeper) readConverted(ctx context.Context) (*converted, error) {
	if k.conversion.Port == 0 {
		return nil, nil
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if found, err := kube.Get(ctx, k.client, kube.CRD, client.ObjectKey{Name: k.conversion.CRD}, crd); !found || len(crd.Spec.Versions) < 2 {
		return nil, err
	}
	service := k.conversion.Stanza.Webhook.ClientConfig.Service
	c := &converted{CustomResourceDefinition: crd, host: serviceHost(service.Name, service.Namespace)}
	if stanza := crd.Spec.Conversion; stanza != nil && stanza.Webhook != nil && stanza.Webhook.ClientConfig != nil {
		c.called = *stanza.Webhook.ClientConfig
	}
	if c.isUsers() {
		c.host = urlHost(*c.called.URL)
	}
	return c, nil
}

// keepConversion falls back on a self-issued certificate if the provided one will not do. OLM's never does:
// it is for OLM's own Service, which drops a pod that is not ready.
func (k *keeper) keepConversion(ctx context.Context, p *pass.Pass, crd *converted, provided certs.Data, selfIssued func() (certs.Data, error)) (err error) {
	data, hosts := provided, []string{crd.host}
	if _, unusable := load(provided, hosts); provided == nil || unusable != nil && !crd.isUsers() {
		if data, err = selfIssued(); data == nil {
			return err
		}
	}
	if crd.isUsers() {
		hosts = nil // The user has told the API server what to trust, and that need not be in our bundle.
	}
	certificate, err := load(data, hosts)
	if err != nil {
		return fmt.Errorf("conversion: %w", err)
	}
	k.server.conversion.Store(certificate)
	p.After(untilExpiry(certificate))

	if crd.isUsers() || !k.isLeader() {
		return nil
	}
	if service := crd.called.Service; service != nil {
		if keptElsewhere, err := k.isKeptFrom(ctx, p, service.Namespace); keptElsewhere || err != nil {
			return err
		}
	}
	wanted := crd.DeepCopy()
	delete(wanted.Annotations, certs.InjectAnnotation)
	wanted.Spec.Conversion = k.conversion.Stanza.DeepCopy()
	wanted.Spec.Conversion.Webhook.ClientConfig.CABundle = data[certs.Bundle]
	p.Edit(ctx, apply.Edit{Before: crd.CustomResourceDefinition, After: wanted})
	return nil
}
