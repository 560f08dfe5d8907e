package component

import (
	"cmp"
	"errors"
	"fmt"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

// UninstallStrategy returns the strategy in force. Anything but an explicit RemoveWorkloads blocks.
func UninstallStrategy(spec hcov1.HyperConvergedSpec) api.UninstallStrategy {
	if spec.UninstallStrategy == api.RemoveWorkloads {
		return api.RemoveWorkloads
	}
	return api.BlockUninstallIfWorkloadsExist
}

// certConfig returns the certificate lifetimes in canonical form.
func certConfig(spec hcov1.HyperConvergedSpec) (hcov1.CertConfig, error) {
	c := spec.CertConfig
	err := errors.Join(
		canonicalize(&c.CA.Duration, "spec.certConfig.ca.duration"),
		canonicalize(&c.CA.RenewBefore, "spec.certConfig.ca.renewBefore"),
		canonicalize(&c.Server.Duration, "spec.certConfig.server.duration"),
		canonicalize(&c.Server.RenewBefore, "spec.certConfig.server.renewBefore"),
	)
	return c, err
}

// canonicalize spells a duration as a component's operator would write it back: 90m becomes 1h30m0s.
func canonicalize(d *api.Duration, field string) error {
	if *d == "" {
		return nil
	}
	parsed, err := d.Parse()
	if err != nil {
		return fmt.Errorf("%s: %w", field, err)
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
