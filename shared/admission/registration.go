package admission

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/certs"
	"keelson.dev/shared/pass"
)

type registration = admissionregistrationv1.ValidatingWebhookConfiguration

// keptFromAnnotation, on a registration, is the namespace of the operator that keeps it.
const keptFromAnnotation = "keelson.dev/kept-from"

// readRegistration returns an empty one if there is none, as under OLM.
func (k *keeper) readRegistration(ctx context.Context) (*registration, error) {
	registered := &registration{}
	if k.env.Webhooks.Port == 0 {
		return registered, nil
	}
	if err := k.client.Get(ctx, client.ObjectKey{Name: k.env.Name}, registered); client.IgnoreNotFound(err) != nil {
		return registered, fmt.Errorf("read ValidatingWebhookConfiguration %s: %w", k.env.Name, err)
	}
	return registered, nil
}

// keepValidation serves the provided certificate, or else a self-issued one, and has the API server trust it.
func (k *keeper) keepValidation(ctx context.Context, p *pass.Pass, registered *registration, provided certs.Data, selfIssued func() (certs.Data, error)) (err error) {
	hooks, data := pointedAt(k.env.Namespace, registered), provided
	if data == nil && len(hooks) > 0 {
		data, err = selfIssued()
	}
	if data == nil {
		return err
	}
	certificate, err := load(data, hosts(hooks))
	if err != nil {
		return err
	}
	k.server.validation.Store(certificate)
	p.After(untilExpiry(certificate))

	if len(hooks) == 0 || !k.isLeader() {
		return nil
	}
	if keptElsewhere, err := k.isKeptFrom(ctx, p, cmp.Or(registered.Annotations[keptFromAnnotation], k.env.Namespace)); keptElsewhere || err != nil {
		return err
	}
	for i := range hooks {
		hooks[i].ClientConfig.CABundle = data[certs.Bundle]
	}
	wanted := &registration{ObjectMeta: metav1.ObjectMeta{Name: registered.Name}, Webhooks: hooks}
	metav1.SetMetaDataAnnotation(&wanted.ObjectMeta, keptFromAnnotation, k.env.Namespace)
	write(ctx, p, wanted, registered)
	return nil
}

// pointedAt returns the registered hooks with their Service in our namespace. An earlier install may
// have left them pointing at another. Whatever else is in them, such as a cloud's selectors, stays.
func pointedAt(namespace string, registered *registration) []admissionregistrationv1.ValidatingWebhook {
	hooks := registered.DeepCopy().Webhooks
	for _, hook := range hooks {
		if service := hook.ClientConfig.Service; service != nil {
			service.Namespace = namespace
		}
	}
	return hooks
}

// hosts returns the names by which the API server calls the hooks.
func hosts(hooks []admissionregistrationv1.ValidatingWebhook) []string {
	var names []string
	for _, hook := range hooks {
		if service := hook.ClientConfig.Service; service != nil {
			names = append(names, serviceHost(service.Name, service.Namespace))
		} else {
			names = append(names, urlHost(*hook.ClientConfig.URL))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
