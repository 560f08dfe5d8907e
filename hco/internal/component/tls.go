package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/foreign"
	"keelson.dev/shared/api"
	"keelson.dev/shared/ciphers"
)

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

// kubeVirtTLS lets custom settings win over the type, as upstream does.
func kubeVirtTLS(profile *api.TLSSecurityProfile) foreign.TLS {
	switch {
	case profile.Custom != nil:
		tls := foreign.TLS{MinVersion: profile.Custom.MinTLSVersion}
		for _, name := range profile.Custom.Ciphers {
			if iana, known := ciphers.IANA(name); known {
				tls.Ciphers = append(tls.Ciphers, iana)
			}
		}
		return tls
	case profile.Type == api.TLSProfileOld:
		return foreign.TLS{MinVersion: api.VersionTLS10, Ciphers: ciphers.Old()}
	case profile.Type == api.TLSProfileModern:
		return foreign.TLS{MinVersion: api.VersionTLS13}
	}
	return foreign.TLS{MinVersion: api.VersionTLS12, Ciphers: ciphers.Intermediate()}
}
