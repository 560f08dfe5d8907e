package component

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/specpatch"
	"keelson.dev/shared/decode"
)

// IsCustomized reports whether the user has patched or overridden the component.
func (c Component) IsCustomized(hc *hcov1.HyperConverged) bool {
	return c.PatchOperations(hc) > 0 || len(c.Override(hc)) > 0
}

// NeedsSchema reports whether the component's spec may have fields that the served CRD lacks.
func (c Component) NeedsSchema(hc *hcov1.HyperConverged) bool {
	return c.Peer != nil || c.IsCustomized(hc)
}

// IsAbout reports whether a problem is one of the component's patch or override.
func (c Component) IsAbout(problem *field.Error) bool {
	return problem.Field == c.badPatch("").Field || problem.Field == c.badOverride("").Field
}

// customized returns a typed spec in its JSON form, with the user's patch and then their override applied.
// Each is blamed only for the faults that it adds.
func (c Component) customized(typed any, in settings.Input) (_ map[string]any, problems field.ErrorList) {
	spec, err := specpatch.Apply(typed, in.Annotations[c.PatchAnnotation], c.AlwaysPatchable)
	if err != nil {
		return nil, field.ErrorList{c.badPatch(err.Error())}
	}
	if spec == nil || !c.IsCustomized(in.HyperConverged) {
		return spec, nil
	}
	plain, _ := specpatch.Apply(typed, "", nil) // It was encoded a moment ago.
	known := c.faults(typed, plain, in)
	blame := func(culprit func(string) *field.Error, faults []string) {
		for _, fault := range faults {
			if !slices.Contains(known, fault) {
				known, problems = append(known, fault), append(problems, culprit(c.Kind+"'s "+fault))
			}
		}
	}
	if c.PatchOperations(in.HyperConverged) > 0 {
		blame(c.badPatch, c.faults(typed, spec, in))
	}
	if failed := c.applyOverride(spec, in); failed != nil {
		return nil, append(problems, failed...)
	}
	blame(c.badOverride, c.faults(typed, spec, in))
	// A misspelt key that is to be unset leaves no trace in the spec.
	blame(c.badOverride, c.unknownFields(c.Override(in.HyperConverged).Fields(c.Gates), in))
	return spec, problems
}

// faults says where a spec fits neither our type, as far as that knows its fields, nor the served CRD, as far as that has been read.
func (c Component) faults(typed any, spec map[string]any, in settings.Input) []string {
	faults := c.unknownFields(spec, in)
	mismatches := decode.Mismatches(reflect.TypeOf(typed), spec, settings.SpecPath)
	for _, mismatch := range mismatches {
		faults = append(faults, mismatch.Field+" "+mismatch.Detail)
	}
	for _, violation := range in.Schemas[c.Kind].Violations(spec) {
		isTold := func(mismatch *field.Error) bool { return strings.HasPrefix(violation, mismatch.Field+" ") }
		if !slices.ContainsFunc(mismatches, isTold) {
			faults = append(faults, violation)
		}
	}
	return faults
}

func (c Component) unknownFields(spec map[string]any, in settings.Input) (faults []string) {
	for _, unknown := range in.Schemas[c.Kind].Prune(runtime.DeepCopyJSON(spec)) {
		faults = append(faults, unknown.Path+" is not in its CRD"+unknown.Suggestion())
	}
	return faults
}

// Warnings says what the patches and overrides do not do, and why a spec that they leave cannot work.
func Warnings(hc *hcov1.HyperConverged) (warnings []string) {
	for _, c := range All {
		if !c.IsCustomized(hc) {
			continue
		}
		for _, leaf := range c.Override(hc).Leaves() {
			if leaf.Value == nil {
				warnings = append(warnings, fmt.Sprintf("%s.%s is null, and has no effect: to remove it, write %s",
					c.OverridePath(), leaf, hcov1.Unset))
			}
		}
		if c.Lint == nil {
			continue
		}
		spec, problems := c.renderSpec(settings.Input{HyperConverged: hc})
		if len(problems) > 0 {
			continue
		}
		for _, fault := range c.Lint(spec) {
			warnings = append(warnings, c.Kind+"'s "+fault)
		}
	}
	return warnings
}
