// Package ciphers knows the cipher suites of the TLS profiles. A profile uses OpenSSL's names for them,
// and Go and KubeVirt use IANA's.
package ciphers

import "slices"

type suite struct{ openSSL, iana string }

var intermediate = []suite{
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

var old = slices.Concat(intermediate, []suite{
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

// Intermediate returns the IANA names of that profile's suites.
func Intermediate() []string { return ianaNames(intermediate) }

// Old returns the IANA names of that profile's suites, which are all that KubeVirt knows.
func Old() []string { return ianaNames(old) }

// IANA translates an OpenSSL name.
func IANA(openSSL string) (name string, known bool) {
	for _, s := range old {
		if s.openSSL == openSSL {
			return s.iana, true
		}
	}
	return "", false
}

func ianaNames(suites []suite) (names []string) {
	for _, s := range suites {
		names = append(names, s.iana)
	}
	return names
}
