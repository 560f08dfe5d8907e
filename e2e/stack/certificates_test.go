package stack

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

type webhooks = admissionregistrationv1.ValidatingWebhookConfiguration

const webhookTimeout = 5 * time.Second

func selfIssued() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: named(harness.OperatorNamespace, "hco-operator-self-issued")}
}

func TestCertificatesRotateWithNoFailedCall(t *testing.T) {
	s := newStack(t, harness.Only(harness.HCO), harness.With(harness.HCO, harness.Args("--webhook-cert-lifetime=18s")))
	s.waitRefused(s.tryBadSchedule, badScheduleField)

	secret := selfIssued()
	served := map[string]bool{}
	for deadline := time.Now().Add(harness.Timeout); len(served) < 3; {
		require.True(t, time.Now().Before(deadline), "the certificate does not rotate")
		s.Consistently(time.Second, func(t require.TestingT) {
			// A call that times out is let through too, but a bad certificate fails it at once.
			start := time.Now()
			if err := s.tryBadSchedule(); time.Since(start) < webhookTimeout {
				assert.ErrorContains(t, err, badScheduleField)
			}
		})
		s.Get(secret)
		served[string(secret.Data["tls.crt"])] = true
	}

	t.Log("an outage past every expiry is repaired at the next start")
	s.Stop(harness.HCO)
	s.Get(secret)
	trusted, err := cert.ParseCertsPEM(secret.Data["ca.crt"])
	require.NoError(t, err)
	s.Eventually(func(t *assert.CollectT) { assert.True(t, time.Now().After(trusted[len(trusted)-1].NotAfter)) })
	s.Start(harness.HCO)
	s.waitRefused(s.tryBadSchedule, badScheduleField)
}

func TestTheCertificateAndItsRegistrationAreRepaired(t *testing.T) {
	s := installed(t)

	t.Log("a cloud's additions stay, and cause no write")
	registration := harness.Webhooks(harness.HCO)
	s.Get(registration)
	bundle := registration.Webhooks[0].ClientConfig.CABundle
	registration.Webhooks[0].ClientConfig.CABundle = nil
	registration.Webhooks[0].NamespaceSelector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "control-plane", Operator: "DoesNotExist"}}
	require.NoError(t, s.Client.Update(t.Context(), registration))
	harness.WaitFor(s.Cluster, registration, func(t *assert.CollectT, got *webhooks) {
		assert.Equal(t, bundle, got.Webhooks[0].ClientConfig.CABundle)
		assert.Len(t, got.Webhooks[0].NamespaceSelector.MatchExpressions, 1)
	})
	s.AssertQuiet(registration, selfIssued())

	t.Log("a Secret that cannot be made again is named, and made once it can")
	lift := s.refuse(rule("", "secrets", "CREATE"), "true", "no Secrets here", func() error {
		return s.Client.Create(t.Context(), &corev1.Secret{ObjectMeta: named("default", "probe")}, client.DryRunAll)
	})
	s.Delete(selfIssued())
	s.waitUntil(is("AdmissionReady", no, "no Secrets here"), is(available, yes))
	lift()
	s.waitUntil(func(t assert.TestingT, hc *hcov1.HyperConverged) {
		assert.Nil(t, meta.FindStatusCondition(hc.Status.Conditions, "AdmissionReady"))
	})
	s.waitRefused(s.tryBadSchedule, badScheduleField)

	t.Log("a registration left by an install elsewhere is pointed here")
	s.Get(registration)
	registration.Webhooks[0].ClientConfig = admissionregistrationv1.WebhookClientConfig{Service: &admissionregistrationv1.ServiceReference{
		Namespace: "old", Name: "hco-operator-webhook", Path: new("/validate-hyperconverged"),
	}}
	require.NoError(t, s.Client.Update(t.Context(), registration))
	harness.WaitFor(s.Cluster, registration, func(t *assert.CollectT, got *webhooks) {
		assert.Equal(t, harness.OperatorNamespace, got.Webhooks[0].ClientConfig.Service.Namespace)
		assert.NotEmpty(t, got.Webhooks[0].ClientConfig.CABundle)
	})
	s.uninstall()
}

func TestAProvidedCertificateTakesOver(t *testing.T) {
	s := newStack(t, harness.Only(harness.HCO), harness.AllStopped())
	s.Sandbox("it writes the files that a kubelet would mount")
	dir := t.TempDir()
	s.Start(harness.HCO, harness.Args("--webhook-cert-dir="+dir))

	provide := func(host string) []byte {
		certificate, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, "tls.key"), key, 0o600))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "tls.crt"), certificate, 0o600))
		return certificate
	}

	for range 2 {
		certificate := provide("127.0.0.1")
		harness.WaitFor(s.Cluster, harness.Webhooks(harness.HCO), func(t *assert.CollectT, got *webhooks) {
			assert.Equal(t, string(certificate), string(got.Webhooks[0].ClientConfig.CABundle))
		})
		s.waitRefused(s.tryBadSchedule, badScheduleField)
	}

	t.Log("one that the API server would not accept is named, and the last good one stays")
	provide("elsewhere.example")
	s.Create(the.HyperConverged())
	s.waitUntil(is("AdmissionReady", no, "not usable", "127.0.0.1"))
	s.Delete(the.HyperConverged())
	s.WaitGone(the.HyperConverged())
	s.waitRefused(s.tryBadSchedule, badScheduleField)
}
