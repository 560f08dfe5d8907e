package takeover

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/goldenimages"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

var (
	commonImagesPath = []string{"spec", "enableCommonBootImageImport"}
	templatesPath    = []string{"spec", "dataImportCronTemplates"}
	sspTemplatesPath = []string{"spec", "commonTemplates", "dataImportCronTemplates"}
)

// keepImages edits the HyperConverged so that Keelson imports what upstream does: no more, no less, and in the same way.
// theirs are the cron templates of upstream's SSP resource, and ours those that Keelson would put there.
// It returns the reasons for what it has changed.
func keepImages(hc *unstructured.Unstructured, theirs, ours []map[string]any) (reasons []string, err error) {
	own := objectsAt(runtime.DeepCopyJSON(hc.Object), templatesPath...)
	unasked := slices.DeleteFunc(slices.Clone(ours), func(t map[string]any) bool { return templateNamed(theirs, t) != nil })

	isBuiltIn := func(t map[string]any) bool {
		return slices.Contains(goldenimages.BuiltInNames(), templateName(t)) && templateNamed(own, t) == nil
	}
	if slices.ContainsFunc(unasked, isBuiltIn) && !slices.ContainsFunc(theirs, isBuiltIn) {
		unasked, reasons = slices.DeleteFunc(unasked, isBuiltIn), append(reasons, "turn off the built-in golden images, which upstream does not import here")
		if err := unstructured.SetNestedField(hc.Object, false, commonImagesPath...); err != nil {
			return nil, err
		}
	}
	edits := len(reasons)

	for _, t := range unasked {
		entry := templateNamed(own, t)
		if entry == nil {
			entry = map[string]any{"metadata": map[string]any{"name": templateName(t)}}
			own = append(own, entry)
		}
		if err := unstructured.SetNestedField(entry, "false", "metadata", "annotations", hcov1.AnnotationEnableTemplate); err != nil {
			return nil, err
		}
		reasons = append(reasons, "turn off the golden image "+templateName(t)+", which upstream does not import here")
	}
	for _, t := range theirs {
		if templateNamed(own, t) == nil && !importsAlike(t, templateNamed(ours, t)) {
			own, reasons = append(own, t), append(reasons, "keep upstream's golden image "+templateName(t)+" as one of your own")
		}
	}
	if len(reasons) == edits {
		return reasons, nil
	}
	list := make([]any, len(own))
	for i, entry := range own {
		list[i] = entry
	}
	return reasons, unstructured.SetNestedSlice(hc.Object, list, templatesPath...)
}

func templateName(template map[string]any) string { return textAt(template, "metadata", "name") }

func templateNamed(templates []map[string]any, like map[string]any) map[string]any {
	if i := slices.IndexFunc(templates, func(t map[string]any) bool { return templateName(t) == templateName(like) }); i >= 0 {
		return templates[i]
	}
	return nil
}

// importsAlike reports whether two templates give the same images in the same place, at whatever time.
func importsAlike(a, b map[string]any) bool {
	var typed [2]sspv1.DataImportCronTemplate
	for i, template := range []map[string]any{a, b} {
		if template == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(template, &typed[i]) != nil {
			return false
		}
		typed[i].Namespace, typed[i].Spec.Schedule = cmp.Or(typed[i].Namespace, sspv1.GoldenImagesNamespace), ""
	}
	return typed[0].Namespace == typed[1].Namespace && equality.Semantic.DeepEqual(typed[0].Spec, typed[1].Spec)
}

func textAt(content map[string]any, path ...string) string {
	text, _, _ := unstructured.NestedString(content, path...)
	return text
}

// objectsAt returns the objects in a list, and no copy of them.
func objectsAt(content map[string]any, path ...string) (objects []map[string]any) {
	list, _ := valueAt(content, path).([]any)
	for _, item := range list {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}
