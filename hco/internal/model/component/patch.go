package component

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/specpatch"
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

func (c Component) badPatch(detail string) *field.Error {
	return field.Invalid(settings.AnnotationsPath.Key(c.PatchAnnotation), field.OmitValueType{}, detail)
}
