package component

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/api"
)

// Report is what a component's resource says about itself.
type Report struct {
	Conditions []api.Condition
	Version    string
	// Current is false if the conditions are about an older generation.
	Current bool
}

// Report reads the status of the component's resource. What is malformed counts as not reported.
func (c Component) Report(obj *unstructured.Unstructured) Report {
	status, _ := obj.Object["status"].(map[string]any)
	observed, _ := status["observedGeneration"].(int64)
	report := Report{Current: !c.ReportsGeneration || observed == obj.GetGeneration()}
	report.Version, _ = status[c.VersionField].(string)

	items, _ := status["conditions"].([]any)
	for _, item := range items {
		text := func(key string) string {
			condition, _ := item.(map[string]any)
			value, _ := condition[key].(string)
			return value
		}
		report.Conditions = append(report.Conditions, api.Condition{
			Type: text("type"), Status: metav1.ConditionStatus(text("status")), Reason: text("reason"), Message: text("message"),
		})
	}
	return report
}

// Choose picks, from all resources of the component's kind, the one that HCO manages. A cluster can run
// only one, so if none is ours it returns the one that is in the way instead. Both may be nil.
func (c Component) Choose(all []unstructured.Unstructured, namespace string) (ours, foreign *unstructured.Unstructured) {
	hasOurName := func(obj unstructured.Unstructured) bool {
		return obj.GetName() == c.Name && obj.GetNamespace() == c.Key(namespace).Namespace
	}
	isOurs := func(obj unstructured.Unstructured) bool { return Owner.Recognizes(&obj) }

	if i := slices.IndexFunc(all, hasOurName); i >= 0 && isOurs(all[i]) {
		return &all[i], nil
	}
	if i := slices.IndexFunc(all, isOurs); i >= 0 {
		return &all[i], nil
	}
	if len(all) > 0 {
		return nil, &all[0]
	}
	return nil, nil
}
