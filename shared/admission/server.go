// Package admission serves an operator's validating webhooks and its conversion webhook, and looks after their certificate.
//
// The validating webhooks only make refusals early and friendly. They fail open and the reconcilers check
// everything again, so nothing depends on them.
package admission

import (
	"context"
	"crypto/tls"
	"errors"
	"sync"
	"sync/atomic"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/source"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/manager"
)

// ConditionType is present in the status of an operator's resource only while its webhooks have no good certificate.
const ConditionType = "AdmissionReady"

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// Server is the webhook server of one operator.
type Server struct {
	// validation and conversion are the certificates of the two ports.
	validation, conversion servingCertificate

	mu       sync.Mutex
	trouble  string
	onChange []func()
}

// Serve adds the hooks to the manager, unless the flags turn webhooks off. They are registered by the
// ValidatingWebhookConfiguration that has the operator's name, or by OLM.
func Serve(mgr ctrl.Manager, env manager.Environment, hooks ...Hook) (*Server, error) {
	return ServeWithConversion(mgr, env, Conversion{}, hooks...)
}

// ServeWithConversion is Serve for an operator that also converts between the versions of its CRD.
func ServeWithConversion(mgr ctrl.Manager, env manager.Environment, conversion Conversion, hooks ...Hook) (*Server, error) {
	s := &Server{}
	switch {
	case env.Webhooks.Port == 0 && conversion.Port == 0:
		return s, nil
	case env.Webhooks.Port == conversion.Port:
		return nil, errors.New("--conversion-port must differ from --webhook-port")
	}
	types := runtime.NewSchemeBuilder(corev1.AddToScheme, coordinationv1.AddToScheme, admissionregistrationv1.AddToScheme)
	errs := []error{types.AddToScheme(mgr.GetScheme())}
	if env.Webhooks.Port != 0 {
		server := s.validation.newServer(env, env.Webhooks.Port)
		for _, hook := range hooks {
			server.Register(hook.Path, &webhook.Admission{Handler: hook})
		}
		errs = append(errs, mgr.Add(server))
	}
	if conversion.Port != 0 {
		server := s.conversion.newServer(env, conversion.Port)
		server.Register(*conversion.Stanza.Webhook.ClientConfig.Service.Path, conversion.Handler)
		errs = append(errs, apiextensionsv1.AddToScheme(mgr.GetScheme()), mgr.Add(server))
	}
	return s, errors.Join(append(errs, setupKeeper(mgr, env, s, conversion))...)
}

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

// Conditions returns what to add to the status of the operator's resource: nothing while all is well.
func (s *Server) Conditions() []api.Condition {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.trouble == "" {
		return nil
	}
	return []api.Condition{conditions.New(ConditionType, false, "CertificateFailed", s.trouble)}
}

// Changes enqueues the given requests whenever Conditions changes.
func (s *Server) Changes(concerned func(context.Context) []ctrl.Request) source.Source {
	return source.Func(func(ctx context.Context, q queue) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.onChange = append(s.onChange, func() {
			for _, request := range concerned(ctx) {
				q.Add(request)
			}
		})
		return nil
	})
}

func (s *Server) report(trouble string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if trouble != s.trouble {
		s.trouble = trouble
		for _, notify := range s.onChange {
			go notify()
		}
	}
}
