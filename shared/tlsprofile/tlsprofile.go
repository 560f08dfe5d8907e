// Package tlsprofile makes Go's TLS servers honour a TLS security profile, which may change while they run.
package tlsprofile

import (
	"cmp"
	"crypto/tls"
	"slices"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/api"
	"keelson.dev/shared/ciphers"
	"keelson.dev/shared/decode"
)

// InForce holds the profile of a program's servers. The zero value and nil mean Intermediate.
type InForce struct {
	profile atomic.Pointer[api.TLSSecurityProfile]
}

// Set changes the profile for new connections. A nil profile means Intermediate.
func (f *InForce) Set(profile *api.TLSSecurityProfile) { f.profile.Store(profile.DeepCopy()) }

// Configure is an option for a server's tls.Config, and may come before or after its other options.
// It makes each handshake use the profile that is in force at that moment.
func (f *InForce) Configure(config *tls.Config) {
	config.GetConfigForClient = func(*tls.ClientHelloInfo) (*tls.Config, error) {
		var profile *api.TLSSecurityProfile
		if f != nil {
			profile = f.profile.Load()
		}
		version, names := Resolve(profile)
		current := config.Clone()
		current.MinVersion, current.CipherSuites = cmp.Or(versions[version], tls.VersionTLS12), Suites(names)
		return current, nil
	}
}

// Resolve returns the oldest version and the ciphers of a profile. A ready-made type wins over custom settings.
func Resolve(profile *api.TLSSecurityProfile) (api.TLSVersion, []string) {
	switch {
	case profile == nil:
	case profile.Type == api.TLSProfileOld:
		return api.VersionTLS10, ciphers.Old()
	case profile.Type == api.TLSProfileModern:
		return api.VersionTLS13, nil
	case profile.Custom != nil && profile.Type != api.TLSProfileIntermediate:
		return profile.Custom.MinTLSVersion, profile.Custom.Ciphers
	}
	return api.VersionTLS12, ciphers.Intermediate()
}

var versions = map[api.TLSVersion]uint16{
	api.VersionTLS10: tls.VersionTLS10, api.VersionTLS11: tls.VersionTLS11,
	api.VersionTLS12: tls.VersionTLS12, api.VersionTLS13: tls.VersionTLS13,
}

// Version returns Go's number for a version of TLS.
func Version(name api.TLSVersion) (version uint16, known bool) {
	version, known = versions[name]
	return version, known
}

// Suites returns those of the ciphers that Go has, given their OpenSSL or IANA names. Those of TLS 1.3 count, though
// they are always on: a list of nothing else must leave TLS 1.2 without ciphers, not with Go's defaults.
func Suites(names []string) (ids []uint16) {
	suites := slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites())
	for _, name := range names {
		if iana, known := ciphers.IANA(name); known {
			name = iana
		}
		if i := slices.IndexFunc(suites, func(suite *tls.CipherSuite) bool { return suite.Name == name }); i >= 0 {
			ids = append(ids, suites[i].ID)
		}
	}
	return ids
}

// At returns the profile at a path in a resource, or nil if there is none.
func At(obj *unstructured.Unstructured, path ...string) (*api.TLSSecurityProfile, error) {
	value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, path...)
	content, found := value.(map[string]any)
	if !found {
		return nil, nil
	}
	profile := &api.TLSSecurityProfile{}
	return profile, decode.Into(content, profile)
}
