package settings

import (
	"fmt"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

// OpenShift is what the stack inherits from an OpenShift cluster. The zero value stands for any other cluster.
type OpenShift struct {
	// TLSProfile applies while the spec has none. If it is unknown, its value is for a component that is new.
	TLSProfile Inherited[*api.TLSSecurityProfile]
	BaseDomain Inherited[string]
	// NetworkNamespace holds the definition of the cluster's default network.
	NetworkNamespace Inherited[string]
}

// Inherited is one setting of the cluster.
type Inherited[T any] struct {
	Value T
	// Unknown means that it could not be read, so each component keeps what it has.
	Unknown bool
}

// WithClusterTLS returns an input whose own copy of the spec has the cluster's profile, unless it has one already.
func (in Input) WithClusterTLS() Input {
	if in.Spec.TLSSecurityProfile == nil {
		hc := *in.HyperConverged
		hc.Spec.TLSSecurityProfile, in.HyperConverged = in.OpenShift.TLSProfile.Value, &hc
	}
	return in
}

// InheritTLS returns a profile from outside the spec in a form that the spec could have, or nil if it says nothing.
// OpenShift admits settings that have no effect, which the components would refuse or act on.
func InheritTLS(given *api.TLSSecurityProfile) (*api.TLSSecurityProfile, error) {
	if given == nil || given.Type == "" && given.Custom == nil {
		return nil, nil
	}
	profile := given.DeepCopy()
	switch profile.Type {
	case api.TLSProfileOld, api.TLSProfileIntermediate, api.TLSProfileModern:
		profile.Custom = nil
	case api.TLSProfileCustom, "":
		if custom := profile.Custom; custom != nil && custom.MinTLSVersion == api.VersionTLS13 {
			custom.Ciphers = nil
		}
	default:
		return nil, fmt.Errorf("the type %q is unknown", profile.Type)
	}
	if problems := CheckTLS(hcov1.HyperConvergedSpec{TLSSecurityProfile: profile}); len(problems) > 0 {
		return nil, problems.ToAggregate()
	}
	return profile, nil
}
