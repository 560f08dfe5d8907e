package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
)

// Wanted returns the components that are not turned off.
func Wanted(in settings.Input) []Component {
	return slices.DeleteFunc(slices.Clone(All), func(c Component) bool { return c.IsOff(in.HyperConverged) })
}

// IsOff reports whether the component has a switch, and that is off.
func (c Component) IsOff(hc *hcov1.HyperConverged) bool {
	return c.Enabled != nil && !c.Enabled(hc.Spec)
}

// IsSwitchedOn reports whether the component has a switch, and that is on.
func (c Component) IsSwitchedOn(hc *hcov1.HyperConverged) bool {
	return c.Enabled != nil && c.Enabled(hc.Spec)
}

// Claims reports whether a resource of the component's kind is ours. While the component is off no name is
// wanted and ours is deleted, so a mark is not enough: the resource must be in the inventory, or carry proof.
func (c Component) Claims(obj *unstructured.Unstructured, hc *hcov1.HyperConverged) bool {
	if c.IsOffered(obj, hc) {
		return false
	}
	if !c.IsOff(hc) || c.IsListed(obj, hc) {
		return Owner.Recognizes(obj)
	}
	return Owner.Proves(c.Kind, obj, []string{hc.Namespace})
}
