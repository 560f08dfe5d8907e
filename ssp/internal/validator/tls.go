package validator

import (
	"fmt"
	"strings"

	"keelson.dev/shared/api"
	"keelson.dev/shared/tlsprofile"
)

func tlsVersion(name string) (uint16, error) {
	version, known := tlsprofile.Version(api.TLSVersion(name))
	if !known {
		return 0, fmt.Errorf("--tls-min-version: %q is not one of VersionTLS10 to VersionTLS13", name)
	}
	return version, nil
}

// cipherSuites returns those of the comma-separated ciphers that Go has.
func cipherSuites(names string) []uint16 {
	return tlsprofile.Suites(strings.Fields(strings.ReplaceAll(names, ",", " ")))
}
