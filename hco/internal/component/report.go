package component

import (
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
