package component

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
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
	report := Report{Conditions: conditions.Of(obj), Current: !c.ReportsGeneration || observed == obj.GetGeneration()}
	report.Version, _ = status[c.VersionField].(string)
	return report
}
