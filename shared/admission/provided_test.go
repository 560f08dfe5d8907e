package admission

import (
	"crypto/tls"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/shared/certs"
)

func TestVerify(t *testing.T) {
	now, hosts := time.Now(), []string{"hook.ns.svc"}
	issue := func() certs.Data {
		data, _, err := certs.Policy{Hosts: hosts, Lifetime: time.Hour}.Rotate(nil, now)
		require.NoError(t, err)
		return data
	}
	data := issue()
	certificate, err := tls.X509KeyPair(data[certs.Certificate], data[certs.Key])
	require.NoError(t, err)

	assert.NoError(t, verify(certificate, data[certs.Bundle], hosts, now))
	assert.ErrorContains(t, verify(certificate, data[certs.Bundle], []string{"other.svc"}, now), "not other.svc")
	assert.ErrorContains(t, verify(certificate, issue()[certs.Bundle], hosts, now), "unknown authority")
	assert.ErrorContains(t, verify(certificate, data[certs.Bundle], nil, now.Add(time.Hour)), "expired at")
}
