package component

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/settings"
	"keelson.dev/hco/internal/specpatch"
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

// patched returns spec in its JSON form, with the user's patch applied.
func (c Component) patched(spec any, in settings.Input) (map[string]any, field.ErrorList) {
	content, err := specpatch.Apply(spec, in.Annotations[c.PatchAnnotation], c.AlwaysPatchable)
	if err != nil {
		return nil, field.ErrorList{field.Invalid(settings.AnnotationsPath.Key(c.PatchAnnotation), field.OmitValueType{}, err.Error())}
	}
	return content, nil
}
