package networkaddons

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/settings"
)

// inheritedField is a field of one add-on whose value comes from OpenShift.
type inheritedField struct{ addOn, name string }

var (
	baseDomain       = inheritedField{"kubeSecondaryDNS", "domain"}
	networkNamespace = inheritedField{ipamField, "defaultNetworkNADNamespace"}
)

// LastBaseDomain returns the domain of the existing resource's secondary DNS, or "".
func LastBaseDomain(in settings.Input) string { return baseDomain.last(in) }

// LastNetworkNamespace returns where the existing resource's IPAM controller looks for the default network, or "".
func LastNetworkNamespace(in settings.Input) string { return networkNamespace.last(in) }

func (f inheritedField) last(in settings.Input) string {
	value, _, _ := unstructured.NestedString(in.ExistingOrEmpty(Kind).Object, "spec", f.addOn, f.name)
	return value
}

// inherit sets the field if its add-on is on, unless the user's patch has set it.
func (f inheritedField) inherit(spec map[string]any, setting settings.Inherited[string], in settings.Input) {
	if setting.Unknown {
		setting.Value = f.last(in)
	}
	if addOn, on := spec[f.addOn].(map[string]any); on && addOn[f.name] == nil && setting.Value != "" {
		addOn[f.name] = setting.Value
	}
}
