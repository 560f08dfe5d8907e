package kind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func TestKindServesTheUsersCertificate(t *testing.T) {
	k := harness.NewKind(t, "only a kubelet mounts a Secret", harness.Stopped(harness.HCO))
	secret := tlsSecret(t, "hco-operator-tls", "hco-operator-webhook")
	k.Create(secret)
	k.Start(harness.HCO)
	defer k.Stop(harness.HCO) // The files would outlive the Secret, into the next test.

	waitWebhookAnswers(t.Context(), k)
	webhooks := harness.Webhooks(harness.HCO)
	k.Get(webhooks)
	assert.Equal(t, string(secret.Data[corev1.TLSCertKey]), string(webhooks.Webhooks[0].ClientConfig.CABundle))
}

// tlsSecret holds a certificate for a Service in the operators' namespace, followed by its CA.
func tlsSecret(t *testing.T, name, service string) *corev1.Secret {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey(service+"."+harness.OperatorNamespace+".svc", nil, nil)
	require.NoError(t, err)
	return &corev1.Secret{
		ObjectMeta: the.OperatorObject(name),
		Type:       corev1.SecretTypeTLS,
		Data:       map[string][]byte{corev1.TLSCertKey: certificate, corev1.TLSPrivateKeyKey: key},
	}
}
