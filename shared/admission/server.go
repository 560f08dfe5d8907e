// Package admission serves an operator's validating webhooks and its conversion webhook, and looks after their certificate.
//
// The validating webhooks only make refusals early and friendly. They fail open and the reconcilers check
// everything again, so nothing depends on them.
package admission

import (
	"crypto/tls"
	"errors"
	"sync/atomic"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"keelson.dev/shared/api"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
)

// ConditionType is present in the status of an operator's resource only while its webhooks have no good certificate.
const ConditionType = "AdmissionReady"

// Webhooks are those of one operator.
type Webhooks struct {
	// Hooks are registered by the ValidatingWebhookConfiguration that has the operator's name, or by OLM.
	Hooks      []Hook
	Conversion Conversion
}

// Server is the webhook server of one operator.
type Server struct {
	// Changed is raised whenever Conditions changes.
	Changed cache.Signal

	// validation and conversion are the certificates of the two ports.
	validation, conversion servingCertificate
	trouble                atomic.Value // of string
}

// NewServer adds the webhooks to the manager, but for those that the flags turn off.
func NewServer(env manager.Environment, webhooks Webhooks) (*Server, error) {
	s, conversion := &Server{}, webhooks.Conversion
	s.trouble.Store("")
	switch {
	case env.Webhooks.Port == 0 && conversion.Port == 0:
		return s, nil
	case env.Webhooks.Port == conversion.Port:
		return nil, errors.New("--conversion-port must differ from --webhook-port")
	}
	scheme := env.Manager.GetScheme()
	errs := []error{corev1.AddToScheme(scheme), coordinationv1.AddToScheme(scheme), admissionregistrationv1.AddToScheme(scheme)}
	if env.Webhooks.Port != 0 {
		server := s.validation.newServer(env, env.Webhooks.Port)
		for _, hook := range webhooks.Hooks {
			server.Register(hook.Path, &webhook.Admission{Handler: hook})
		}
		errs = append(errs, env.Manager.Add(server))
	}
	if conversion.Port != 0 {
		server := s.conversion.newServer(env, conversion.Port)
		server.Register(*conversion.Stanza.Webhook.ClientConfig.Service.Path, conversion.Handler)
		errs = append(errs, apiextensionsv1.AddToScheme(scheme), env.Manager.Add(server))
	}
	errs = append(errs, addCertificateController(env, s, conversion))
	return s, errors.Join(errs...)
}

// Conditions returns what to add to the status of the operator's resource: nothing while all is well.
func (s *Server) Conditions() []api.Condition {
	trouble, _ := s.trouble.Load().(string)
	if trouble == "" {
		return nil
	}
	return []api.Condition{conditions.New(ConditionType, false, "CertificateFailed", trouble)}
}

func (s *Server) setTrouble(trouble string) {
	if s.trouble.Swap(trouble) != trouble {
		s.Changed.Raise()
	}
}

// servingCertificate is nil until there is a good one.
type servingCertificate struct {
	atomic.Pointer[tls.Certificate]
}

func (c *servingCertificate) newServer(env manager.Environment, port int) webhook.Server {
	return webhook.NewServer(webhook.Options{
		Host: env.Webhooks.Host, Port: port,
		TLSOpts: []func(*tls.Config){env.TLS.Configure, func(config *tls.Config) { config.GetCertificate = c.get }},
	})
}

func (c *servingCertificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := c.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, errors.New("there is no serving certificate yet")
}

// serve puts a certificate into use, if it is good for the hosts. It asks for a pass at its expiry, which no event announces.
func (c *servingCertificate) serve(p *pass.Pass, data certs.Data, hosts []string) error {
	certificate, err := load(data, hosts)
	if err != nil {
		return err
	}
	c.Store(certificate)
	p.After(time.Until(certificate.Leaf.NotAfter))
	return nil
}
