package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/finding"
)

// Wanted returns the components that are not turned off.
func Wanted(in settings.Input) []Component {
	return slices.DeleteFunc(slices.Clone(All), func(c Component) bool { return c.IsOff(in.HyperConverged) })
}

// IsOptional reports whether virtual machines run without the component. A user's own resource of its kind may then stay theirs.
func (c Component) IsOptional() bool { return !c.Required && !c.GuardsWorkloads }

// InTheWay is the finding about a user's own resource of a component that is not optional.
func (c Component) InTheWay(name string) finding.Finding {
	f := finding.Foreign(name)
	if c.GuardsWorkloads {
		f.Message += "; with no HyperConverged, 'kubectl hco takeover' does that, and keeps all its settings"
	}
	return f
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
