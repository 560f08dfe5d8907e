package component

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/override"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/specpatch"
)

// OverridesField is the field of the spec, in either version, that holds the overrides.
const OverridesField = "overrides"

// OverridePath is where a HyperConverged has the component's override.
func (c Component) OverridePath() *field.Path {
	return settings.SpecPath.Child(OverridesField, c.OverrideField)
}

// Override returns the component's override, or nil.
func (c Component) Override(hc *hcov1.HyperConverged) override.Fragment {
	return settings.Override(hc, c.OverrideField)
}

// AddOverride adds to the component's override in a HyperConverged of either version.
func (c Component) AddOverride(hc *unstructured.Unstructured, fragment override.Fragment) {
	if len(fragment) > 0 {
		override.Fragment(hc.Object).Add(override.At([]string{"spec", OverridesField, c.OverrideField}, map[string]any(fragment)))
	}
}

func (c Component) applyOverride(spec map[string]any, in settings.Input) field.ErrorList {
	fragment, gates := c.Override(in.HyperConverged), c.Gates
	if len(fragment) == 0 {
		return nil
	}
	if gates.Disabled != nil && !in.Schemas[c.Kind].Has(gates.Disabled) { // There, a gate is off unless it is listed.
		gates.Disabled = nil
	}
	err := override.Merge(spec, fragment, gates)
	if err == nil {
		err = specpatch.Normalize(spec)
	}
	if err != nil {
		return field.ErrorList{c.badOverride(err.Error())}
	}
	return nil
}

func (c Component) badOverride(detail string) *field.Error {
	return field.Invalid(c.OverridePath(), field.OmitValueType{}, detail)
}

// Canonical returns a spec in a form in which two that mean the same are equal.
func (c Component) Canonical(spec map[string]any) map[string]any {
	canonical := map[string]any{}
	if spec != nil {
		canonical = runtime.DeepCopyJSON(spec)
	}
	_ = specpatch.Normalize(canonical) // What cannot be read stays as it is written.
	c.Gates.Sort(canonical)
	dropEmpty("spec", canonical, IsMeaninglessIfEmpty)
	return canonical
}

// keepSpelling returns the existing spec if that means the same as an overridden one. So a takeover writes none.
func (c Component) keepSpelling(spec map[string]any, in settings.Input) map[string]any {
	existing, exists := in.ExistingOrEmpty(c.Kind).Object["spec"].(map[string]any)
	if exists && c.Override(in.HyperConverged) != nil && reflect.DeepEqual(c.Canonical(existing), c.Canonical(spec)) {
		return runtime.DeepCopyJSON(existing)
	}
	return spec
}

// Masked says what an edit of the HyperConverged's fields would change in the component, but for its override.
func (c Component) Masked(before, after settings.Input) (warnings []string) {
	if c.Override(after.HyperConverged) == nil {
		return nil
	}
	was, _ := c.renderSpec(withoutOverrides(before))
	wanted, _ := c.renderSpec(withoutOverrides(after))
	final, _ := c.renderSpec(after)
	if was == nil || wanted == nil || final == nil {
		return nil
	}
	masked := override.Between(c.Canonical(final), c.Canonical(wanted), c.Gates)
	for _, edit := range override.Between(c.Canonical(was), c.Canonical(wanted), c.Gates).Leaves() {
		if masked.Covers(edit.Path) && edit.Value != hcov1.Unset {
			warnings = append(warnings, fmt.Sprintf("this edit does not reach %s's %s, because %s has the last word: take it out there",
				c.Kind, edit, c.OverridePath()))
		}
	}
	return warnings
}

func withoutOverrides(in settings.Input) settings.Input {
	hc := *in.HyperConverged
	hc.Spec.Overrides = nil
	in.HyperConverged = &hc
	return in
}
