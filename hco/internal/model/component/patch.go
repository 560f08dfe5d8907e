package component

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/specpatch"
	"keelson.dev/shared/decode"
)

// Tainted returns the annotations that patch a component.
func Tainted(hc *hcov1.HyperConverged) []string {
	var annotations []string
	for _, c := range All {
		if c.PatchOperations(hc) > 0 {
			annotations = append(annotations, c.PatchAnnotation)
		}
	}
	return annotations
}

// PatchOperations counts the operations in the component's patch.
func (c Component) PatchOperations(hc *hcov1.HyperConverged) int {
	return specpatch.Operations(hc.Annotations[c.PatchAnnotation])
}

// patched returns spec in its JSON form, with the user's patch applied. The result must fit the type of spec,
// as far as that knows its fields.
func (c Component) patched(spec any, in settings.Input) (map[string]any, field.ErrorList) {
	content, err := specpatch.Apply(spec, in.Annotations[c.PatchAnnotation], c.AlwaysPatchable)
	if err != nil {
		return nil, field.ErrorList{c.badPatch(err.Error())}
	}
	var problems field.ErrorList
	if c.PatchOperations(in.HyperConverged) > 0 {
		for _, mismatch := range decode.Mismatches(reflect.TypeOf(spec), content, field.NewPath("spec")) {
			problems = append(problems, c.badPatch(fmt.Sprintf("%s's %s %s", c.Kind, mismatch.Field, mismatch.Detail)))
		}
	}
	return content, problems
}

// CheckPatch returns what the user's patch breaks in the schema of the component's CRD. It leaves to Validate
// what that finds, and does not blame the patch for what the schema refuses without it.
func (c Component) CheckPatch(in settings.Input, crd *unstructured.Unstructured) (problems field.ErrorList) {
	spec, _ := c.Spec(in)
	before, errBefore := specpatch.Apply(spec, "", nil)
	after, errAfter := specpatch.Apply(spec, in.Annotations[c.PatchAnnotation], c.AlwaysPatchable)
	if errBefore != nil || errAfter != nil {
		return nil
	}
	known := specpatch.Violations(before, crd, c.Version)
	mismatches := decode.Mismatches(reflect.TypeOf(spec), after, field.NewPath("spec"))
	for _, violation := range specpatch.Violations(after, crd, c.Version) {
		sameField := func(mismatch *field.Error) bool { return strings.HasPrefix(violation, mismatch.Field+" ") }
		if !slices.Contains(known, violation) && !slices.ContainsFunc(mismatches, sameField) {
			problems = append(problems, c.badPatch(c.Kind+"'s "+violation))
		}
	}
	return problems
}

func (c Component) badPatch(detail string) *field.Error {
	return field.Invalid(settings.AnnotationsPath.Key(c.PatchAnnotation), field.OmitValueType{}, detail)
}
