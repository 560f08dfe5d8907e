package component

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

var specPath = field.NewPath("spec")

// UninstallStrategy returns the strategy in force. Anything but an explicit RemoveWorkloads blocks.
func UninstallStrategy(spec hcov1.HyperConvergedSpec) api.UninstallStrategy {
	if spec.UninstallStrategy == api.RemoveWorkloads {
		return api.RemoveWorkloads
	}
	return api.BlockUninstallIfWorkloadsExist
}

// certConfig returns the certificate lifetimes in canonical form.
func certConfig(spec hcov1.HyperConvergedSpec) (hcov1.CertConfig, field.ErrorList) {
	c, path := spec.CertConfig, specPath.Child("certConfig")
	problems := slices.Concat(
		canonicalize(&c.CA.Duration, path.Child("ca", "duration")),
		canonicalize(&c.CA.RenewBefore, path.Child("ca", "renewBefore")),
		canonicalize(&c.Server.Duration, path.Child("server", "duration")),
		canonicalize(&c.Server.RenewBefore, path.Child("server", "renewBefore")),
	)
	return c, problems
}

// canonicalize spells a duration as a component's operator would write it back: 90m becomes 1h30m0s.
func canonicalize(d *api.Duration, path *field.Path) field.ErrorList {
	if *d == "" {
		return nil
	}
	parsed, err := d.Parse()
	if err != nil {
		return field.ErrorList{field.Invalid(path, *d, "must be a duration, such as 1h30m")}
	}
	*d = api.Duration(parsed.String())
	return nil
}

// tlsProfile returns the profile in force, with the parts of a custom one that CDI's schema requires.
func tlsProfile(spec hcov1.HyperConvergedSpec) *api.TLSSecurityProfile {
	if spec.TLSSecurityProfile == nil {
		return &api.TLSSecurityProfile{Type: api.TLSProfileIntermediate, Intermediate: &api.IntermediateTLSProfile{}}
	}
	profile := spec.TLSSecurityProfile.DeepCopy()
	if custom := profile.Custom; custom != nil {
		custom.MinTLSVersion = cmp.Or(custom.MinTLSVersion, api.VersionTLS12)
		custom.Ciphers = append([]string{}, custom.Ciphers...)
	}
	return profile
}

func orZero[T any](pointer *T) T {
	if pointer == nil {
		var zero T
		return zero
	}
	return *pointer
}
