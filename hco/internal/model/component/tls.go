package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/tlsprofile"
)

// usualTLSField is where most components take the profile.
var usualTLSField = []string{"tlsSecurityProfile"}

// LastTLSProfile returns the profile that the existing components have, or nil. It asks SSP first, whose
// operator is always ours.
func LastTLSProfile(in settings.Input) *api.TLSSecurityProfile {
	for _, c := range []Component{ssp, cdi, networkAddons} {
		stored, _ := tlsprofile.At(in.ExistingOrEmpty(c.Kind), slices.Concat([]string{"spec"}, c.TLSField)...)
		if profile, _ := settings.InheritTLS(stored); profile != nil {
			return profile
		}
	}
	return nil
}

// HasOtherTLSProfile reports whether the existing components have another profile than the default.
func HasOtherTLSProfile(in settings.Input) bool {
	last := LastTLSProfile(in)
	return last != nil && last.Type != api.TLSProfileIntermediate
}

// keepTLS leaves an existing resource its TLS settings while the profile that it inherits is unknown.
func (c Component) keepTLS(spec map[string]any, in settings.Input) {
	if !in.OpenShift.TLSProfile.Unknown {
		return
	}
	existing, _ := in.ExistingOrEmpty(c.Kind).Object["spec"].(map[string]any)
	if last, found, _ := unstructured.NestedFieldNoCopy(existing, c.TLSField...); found {
		_ = unstructured.SetNestedField(spec, last, c.TLSField...) // It fails only if a patch has replaced a parent.
	}
}
