package tlsprofile

import (
	"crypto/tls"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/shared/api"
	"keelson.dev/shared/ciphers"
)

func TestEachHandshakeGetsTheProfileInForce(t *testing.T) {
	var inForce InForce
	var server tls.Config
	inForce.Configure(&server)
	server.NextProtos = []string{"set by a later option"}

	custom := &api.CustomTLSProfile{MinTLSVersion: api.VersionTLS11, Ciphers: []string{"ECDHE-ECDSA-AES128-GCM-SHA256", "DHE-RSA-AES128-GCM-SHA256"}}
	chosen, intermediate := []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}, Suites(ciphers.Intermediate())
	for name, tc := range map[string]struct {
		profile *api.TLSSecurityProfile
		version uint16
		suites  []uint16
	}{
		"none":                       {nil, tls.VersionTLS12, intermediate},
		"old":                        {&api.TLSSecurityProfile{Type: api.TLSProfileOld}, tls.VersionTLS10, Suites(ciphers.Old())},
		"modern":                     {&api.TLSSecurityProfile{Type: api.TLSProfileModern}, tls.VersionTLS13, nil},
		"custom":                     {&api.TLSSecurityProfile{Type: api.TLSProfileCustom, Custom: custom}, tls.VersionTLS11, chosen},
		"custom with no type":        {&api.TLSSecurityProfile{Custom: custom}, tls.VersionTLS11, chosen},
		"custom beside another type": {&api.TLSSecurityProfile{Type: api.TLSProfileIntermediate, Custom: custom}, tls.VersionTLS12, intermediate},
		"custom with no settings":    {&api.TLSSecurityProfile{Type: api.TLSProfileCustom}, tls.VersionTLS12, intermediate},
		"custom with no version":     {&api.TLSSecurityProfile{Custom: &api.CustomTLSProfile{}}, tls.VersionTLS12, nil},
	} {
		inForce.Set(tc.profile)
		config, err := server.GetConfigForClient(nil)
		require.NoError(t, err)
		assert.Equal(t, tc.version, config.MinVersion, name)
		assert.Equal(t, tc.suites, config.CipherSuites, name)
		assert.Equal(t, server.NextProtos, config.NextProtos, name)
	}
}
