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
	Paused  bool
}

// Report reads the status of the component's resource. What is malformed counts as not reported.
func (c Component) Report(obj *unstructured.Unstructured) Report {
	status, _ := obj.Object["status"].(map[string]any)
	observed, _ := status["observedGeneration"].(int64)
	report := Report{Conditions: conditions.Of(obj), Current: !c.ReportsGeneration || observed == obj.GetGeneration()}
	report.Version, _ = status[c.VersionField].(string)
	report.Paused, _ = status["paused"].(bool)
	return report
}

// IsKeelsons reports whether one of Keelson's operators wrote the report. No other operator sets OwnershipContested.
func (r Report) IsKeelsons() bool {
	return conditions.Find(r.Conditions, conditions.OwnershipContested).Type != ""
}

// MayBeServedByKeelson is false once another project's operator has reported on the resource.
func (c Component) MayBeServedByKeelson(obj *unstructured.Unstructured) bool {
	report := c.Report(obj)
	return report.IsKeelsons() || c.Peer == nil && len(report.Conditions) == 0
}
