package validator

import (
	"crypto/tls"
	"fmt"
	"slices"
	"strings"

	"keelson.dev/shared/ciphers"
)

var tlsVersions = map[string]uint16{
	"VersionTLS10": tls.VersionTLS10, "VersionTLS11": tls.VersionTLS11,
	"VersionTLS12": tls.VersionTLS12, "VersionTLS13": tls.VersionTLS13,
}

func tlsVersion(name string) (uint16, error) {
	version, known := tlsVersions[name]
	if !known {
		return 0, fmt.Errorf("--tls-min-version: %q is not one of VersionTLS10 to VersionTLS13", name)
	}
	return version, nil
}

// cipherSuites returns those of the comma-separated ciphers that Go has. Those of TLS 1.3 count, though they are
// always on: a list of nothing else must leave TLS 1.2 without ciphers, not with Go's defaults.
func cipherSuites(names string) (ids []uint16) {
	suites := slices.Concat(tls.CipherSuites(), tls.InsecureCipherSuites())
	for name := range strings.SplitSeq(names, ",") {
		name = strings.TrimSpace(name)
		if iana, known := ciphers.IANA(name); known {
			name = iana
		}
		for _, suite := range suites {
			if name == suite.Name {
				ids = append(ids, suite.ID)
			}
		}
	}
	return ids
}
