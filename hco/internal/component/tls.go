package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/foreign"
	"keelson.dev/shared/api"
)

// cipher is a suite under both of its names. Profiles use OpenSSL's, and KubeVirt IANA's.
type cipher struct{ openSSL, iana string }

var intermediateCiphers = []cipher{
	{"TLS_AES_128_GCM_SHA256", "TLS_AES_128_GCM_SHA256"},
	{"TLS_AES_256_GCM_SHA384", "TLS_AES_256_GCM_SHA384"},
	{"TLS_CHACHA20_POLY1305_SHA256", "TLS_CHACHA20_POLY1305_SHA256"},
	{"ECDHE-ECDSA-AES128-GCM-SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"},
	{"ECDHE-RSA-AES128-GCM-SHA256", "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"},
	{"ECDHE-ECDSA-AES256-GCM-SHA384", "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384"},
	{"ECDHE-RSA-AES256-GCM-SHA384", "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384"},
	{"ECDHE-ECDSA-CHACHA20-POLY1305", "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256"},
	{"ECDHE-RSA-CHACHA20-POLY1305", "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256"},
}

// oldCiphers are all that KubeVirt knows.
var oldCiphers = slices.Concat(intermediateCiphers, []cipher{
	{"ECDHE-ECDSA-AES128-SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256"},
	{"ECDHE-RSA-AES128-SHA256", "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256"},
	{"ECDHE-ECDSA-AES128-SHA", "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA"},
	{"ECDHE-RSA-AES128-SHA", "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA"},
	{"ECDHE-ECDSA-AES256-SHA", "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA"},
	{"ECDHE-RSA-AES256-SHA", "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA"},
	{"AES128-GCM-SHA256", "TLS_RSA_WITH_AES_128_GCM_SHA256"},
	{"AES256-GCM-SHA384", "TLS_RSA_WITH_AES_256_GCM_SHA384"},
	{"AES128-SHA256", "TLS_RSA_WITH_AES_128_CBC_SHA256"},
	{"AES128-SHA", "TLS_RSA_WITH_AES_128_CBC_SHA"},
	{"AES256-SHA", "TLS_RSA_WITH_AES_256_CBC_SHA"},
	{"DES-CBC3-SHA", "TLS_RSA_WITH_3DES_EDE_CBC_SHA"},
})

var customTLSPath = specPath.Child("tlsSecurityProfile", "custom")

// tlsProfile returns the profile in force, with the list of ciphers that CDI's schema requires of a custom one.
func tlsProfile(spec hcov1.HyperConvergedSpec) *api.TLSSecurityProfile {
	if spec.TLSSecurityProfile == nil {
		return &api.TLSSecurityProfile{Type: api.TLSProfileIntermediate, Intermediate: &api.IntermediateTLSProfile{}}
	}
	profile := spec.TLSSecurityProfile.DeepCopy()
	if custom := profile.Custom; custom != nil {
		custom.Ciphers = append([]string{}, custom.Ciphers...)
	}
	return profile
}

// checkTLS repeats the schema's rules, which upstream's CRD lacks.
func checkTLS(spec hcov1.HyperConvergedSpec) field.ErrorList {
	profile, ciphersPath := orZero(spec.TLSSecurityProfile), customTLSPath.Child("ciphers")
	servesHTTP2 := func(name string) bool {
		return name == "ECDHE-RSA-AES128-GCM-SHA256" || name == "ECDHE-ECDSA-AES128-GCM-SHA256"
	}
	switch custom := profile.Custom; {
	case custom == nil && profile.Type == api.TLSProfileCustom:
		return field.ErrorList{field.Required(customTLSPath, "the type is Custom")}
	case custom == nil:
	case custom.MinTLSVersion == "":
		return field.ErrorList{field.Required(customTLSPath.Child("minTLSVersion"), "")}
	case custom.MinTLSVersion == api.VersionTLS13 && len(custom.Ciphers) > 0:
		return field.ErrorList{field.Forbidden(ciphersPath, "the ciphers of TLS 1.3 cannot be chosen")}
	case custom.MinTLSVersion != api.VersionTLS13 && !slices.ContainsFunc(custom.Ciphers, servesHTTP2):
		return field.ErrorList{field.Required(ciphersPath, "HTTP/2 needs ECDHE-RSA-AES128-GCM-SHA256 or ECDHE-ECDSA-AES128-GCM-SHA256")}
	}
	return nil
}

func kubeVirtTLS(profile *api.TLSSecurityProfile) foreign.TLS {
	version, ciphers := api.VersionTLS12, intermediateCiphers
	switch {
	case profile.Custom != nil:
		version, ciphers = profile.Custom.MinTLSVersion, nil
		for _, name := range profile.Custom.Ciphers {
			if c, known := findCipher(name); known {
				ciphers = append(ciphers, c)
			}
		}
	case profile.Type == api.TLSProfileOld:
		version, ciphers = api.VersionTLS10, oldCiphers
	case profile.Type == api.TLSProfileModern:
		version, ciphers = api.VersionTLS13, nil
	}

	tls := foreign.TLS{MinVersion: version}
	for _, c := range ciphers {
		tls.Ciphers = append(tls.Ciphers, c.iana)
	}
	return tls
}

func findCipher(openSSL string) (cipher, bool) {
	i := slices.IndexFunc(oldCiphers, func(c cipher) bool { return c.openSSL == openSSL })
	if i < 0 {
		return cipher{}, false
	}
	return oldCiphers[i], true
}
