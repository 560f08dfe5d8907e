package goldenimages

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

var twiceDaily = regexp.MustCompile(`^[1-5]?[0-9] ([0-9]|1[01])/12 \* \* \*$`)

// Schedule returns when the built-in golden images are refreshed: twice a day, at a time that differs
// between clusters to spare the registry.
//
// A new schedule replaces the crons, so one that is in use is kept. If the status has lost it, as in a
// restore, it is recovered from the SSP resource among the existing components.
func Schedule(hc *hcov1.HyperConverged, existing []*unstructured.Unstructured) string {
	if twiceDaily.MatchString(hc.Status.DataImportSchedule) {
		return hc.Status.DataImportSchedule
	}
	for _, obj := range existing {
		templates, _, _ := unstructured.NestedSlice(obj.Object, "spec", "commonTemplates", "dataImportCronTemplates")
		for _, item := range templates {
			template, _ := item.(map[string]any)
			name, _, _ := unstructured.NestedString(template, "metadata", "name")
			schedule, _, _ := unstructured.NestedString(template, "spec", "schedule")
			if isBuiltIn(name) && !hasOwnSchedule(hc, name) && twiceDaily.MatchString(schedule) {
				return schedule
			}
		}
	}
	spread := crc32.ChecksumIEEE([]byte(hc.UID))
	return fmt.Sprintf("%d %d/12 * * *", spread%60, spread/60%12)
}

func hasOwnSchedule(hc *hcov1.HyperConverged, name string) bool {
	return slices.ContainsFunc(hc.Spec.DataImportCronTemplates, func(t hcov1.DataImportCronTemplate) bool {
		return t.Name == name && api.OrZero(t.Spec).Schedule != ""
	})
}
