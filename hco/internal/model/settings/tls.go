package settings

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

// CustomTLSPath names the custom TLS profile in messages.
var CustomTLSPath = SpecPath.Child("tlsSecurityProfile", "custom")

// TLSProfile returns the profile in force, with the list of ciphers that CDI's schema requires of a custom one.
func TLSProfile(spec hcov1.HyperConvergedSpec) *api.TLSSecurityProfile {
	if spec.TLSSecurityProfile == nil {
		return &api.TLSSecurityProfile{Type: api.TLSProfileIntermediate, Intermediate: &api.IntermediateTLSProfile{}}
	}
	profile := spec.TLSSecurityProfile.DeepCopy()
	if custom := profile.Custom; custom != nil {
		custom.Ciphers = append([]string{}, custom.Ciphers...)
	}
	return profile
}

// CheckTLS repeats the schema's rules, which upstream's CRD lacks.
func CheckTLS(spec hcov1.HyperConvergedSpec) field.ErrorList {
	profile, ciphersPath := api.OrZero(spec.TLSSecurityProfile), CustomTLSPath.Child("ciphers")
	servesHTTP2 := func(name string) bool {
		return name == "ECDHE-RSA-AES128-GCM-SHA256" || name == "ECDHE-ECDSA-AES128-GCM-SHA256"
	}
	switch custom := profile.Custom; {
	case custom == nil && profile.Type == api.TLSProfileCustom:
		return field.ErrorList{field.Required(CustomTLSPath, "the type is Custom")}
	case custom == nil:
	case custom.MinTLSVersion == "":
		return field.ErrorList{field.Required(CustomTLSPath.Child("minTLSVersion"), "")}
	case custom.MinTLSVersion == api.VersionTLS13 && len(custom.Ciphers) > 0:
		return field.ErrorList{field.Forbidden(ciphersPath, "the ciphers of TLS 1.3 cannot be chosen")}
	case custom.MinTLSVersion != api.VersionTLS13 && !slices.ContainsFunc(custom.Ciphers, servesHTTP2):
		return field.ErrorList{field.Required(ciphersPath, "HTTP/2 needs ECDHE-RSA-AES128-GCM-SHA256 or ECDHE-ECDSA-AES128-GCM-SHA256")}
	}
	return nil
}
