// Package admission serves an operator's validating webhooks, and looks after their certificate.
//
// The webhooks only make refusals early and friendly. They fail open and the reconcilers check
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
	certificate atomic.Pointer[tls.Certificate]

	mu       sync.Mutex
	trouble  string
	onChange []func()
}

// Serve adds the hooks to the manager, unless the flags turn webhooks off. They are registered by the
// ValidatingWebhookConfiguration that has the operator's name, or by OLM.
func Serve(mgr ctrl.Manager, env manager.Environment, hooks ...Hook) (*Server, error) {
	s := &Server{}
	if env.Webhooks.Port == 0 {
		return s, nil
	}
	types := runtime.NewSchemeBuilder(corev1.AddToScheme, coordinationv1.AddToScheme, admissionregistrationv1.AddToScheme)
	if err := types.AddToScheme(mgr.GetScheme()); err != nil {
		return nil, err
	}

	server := webhook.NewServer(webhook.Options{
		Host: env.Webhooks.Host, Port: env.Webhooks.Port,
		TLSOpts: []func(*tls.Config){env.TLS.Configure, func(config *tls.Config) { config.GetCertificate = s.getCertificate }},
	})
	for _, hook := range hooks {
		server.Register(hook.Path, &webhook.Admission{Handler: hook})
	}
	return s, errors.Join(mgr.Add(server), setupKeeper(mgr, env, s))
}

func (s *Server) getCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := s.certificate.Load(); certificate != nil {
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
