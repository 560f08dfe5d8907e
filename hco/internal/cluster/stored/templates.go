package stored

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/decode"
)

// salvageTemplates decodes the cron templates one by one if they have failed together, so that one size that Go cannot hold
// keeps no other image back. It returns what still cannot be decoded.
func salvageTemplates(hc *v1beta1.HyperConverged, content *unstructured.Unstructured, undecodable field.ErrorList) field.ErrorList {
	i := slices.IndexFunc(undecodable, func(problem *field.Error) bool { return problem.Field == "spec.dataImportCronTemplates" })
	if i < 0 {
		return undecodable
	}
	entries, _, err := unstructured.NestedSlice(content.Object, "spec", "dataImportCronTemplates")
	if err != nil {
		return undecodable
	}
	templates := make([]v1beta1.DataImportCronTemplate, len(entries))
	for n, entry := range entries {
		fields, isObject := entry.(map[string]any)
		whole := decode.Into(fields, &templates[n])
		if whole != nil {
			unstructured.RemoveNestedField(fields, "spec", "template") // Only this has quantities.
			err = decode.Into(fields, &templates[n])
			templates[n].Unreadable = whole.Error()
		}
		if err != nil || !isObject {
			return undecodable
		}
	}
	hc.Spec.DataImportCronTemplates = templates
	return slices.Delete(undecodable, i, i+1)
}
