package admission

import (
	"context"
	"net/url"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/certs"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

type registration = admissionregistrationv1.ValidatingWebhookConfiguration

var registrationKind = kube.NewKind(admissionregistrationv1.SchemeGroupVersion, "ValidatingWebhookConfiguration")

// servedFromAnnotation, on a registration, is the namespace of the operator that has last written it.
const servedFromAnnotation = "keelson.dev/kept-from"

func (c *controller) readRegistration(ctx context.Context) (*registration, error) {
	registered := &registration{}
	if c.env.Webhooks.Port == 0 {
		return registered, nil
	}
	_, err := kube.Get(ctx, c.env.Cache, registrationKind, client.ObjectKey{Name: c.env.Name}, registered)
	return registered, err
}

// reconcileValidation serves the provided certificate, or else a self-issued one, and has the API server trust it.
func (r *run) reconcileValidation(ctx context.Context, p *pass.Pass) (err error) {
	hooks, data := r.hooks(), r.provided
	if data == nil && len(hooks) > 0 {
		data, err = r.selfIssued()
	}
	if data == nil {
		return err
	}
	if err := r.server.validation.serve(p, data, hostsOf(hooks)); err != nil {
		return err
	}
	if len(hooks) == 0 || !r.mayRegister(ctx, p, r.registered.Annotations[servedFromAnnotation]) {
		return nil
	}

	for i := range hooks {
		hooks[i].ClientConfig.CABundle = data[certs.Bundle]
	}
	wanted := &registration{ObjectMeta: metav1.ObjectMeta{Name: r.registered.Name}, Webhooks: hooks}
	metav1.SetMetaDataAnnotation(&wanted.ObjectMeta, servedFromAnnotation, r.env.Namespace)
	update(ctx, p, r.registered, wanted)
	return nil
}

// hooks returns a copy of the registered ones, with their Service in our namespace. An earlier install may
// have left them pointing at another. Whatever else is in them, such as a cloud's selectors, stays.
func (r *run) hooks() []admissionregistrationv1.ValidatingWebhook {
	hooks := r.registered.DeepCopy().Webhooks
	for _, hook := range hooks {
		if service := hook.ClientConfig.Service; service != nil {
			service.Namespace = r.env.Namespace
		}
	}
	return hooks
}

// hostsOf returns the names by which the API server calls the hooks.
func hostsOf(hooks []admissionregistrationv1.ValidatingWebhook) []string {
	hosts := sets.New[string]()
	for _, hook := range hooks {
		if service := hook.ClientConfig.Service; service != nil {
			hosts.Insert(serviceHost(service.Name, service.Namespace))
		} else {
			hosts.Insert(urlHost(*hook.ClientConfig.URL))
		}
	}
	return sets.List(hosts)
}

func serviceHost(name, namespace string) string { return name + "." + namespace + ".svc" }

func urlHost(address string) string {
	parsed, _ := url.Parse(address) // The API server has checked it.
	return parsed.Hostname()
}
