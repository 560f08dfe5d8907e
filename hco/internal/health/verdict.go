package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

// maxCauseBytes leaves room in one condition for the cause of every component.
const maxCauseBytes = 900

// finding is one thing that is wrong. The zero value is nothing.
type finding struct{ reason, message string }

func (f finding) found() bool { return f.reason != "" }

// verdict holds a component's findings, one for each condition of the HyperConverged that it can spoil.
type verdict struct {
	failed, unavailable, progressing, degraded, notUpgradeable, contested finding

	notInstalled bool
	// awaited is set while the component's deadline runs.
	awaited bool
	version string
}

func (o Observation) finding(suffix, format string, args ...any) finding {
	return finding{reason: o.Kind + suffix, message: conditions.Truncate(o.Kind+" "+fmt.Sprintf(format, args...), maxCauseBytes)}
}

func judge(o Observation) verdict {
	var v verdict
	switch {
	case !o.Served && !o.Required:
		v.notInstalled = true
	case !o.Served:
		v.unavailable = o.finding("NotAvailable", "cannot be deployed: the CRD %s is missing or being deleted", o.CRD)
		v.failed = finding{reasonFailed, v.unavailable.message}
	case o.Object == nil && o.Err != nil:
		v.unavailable = o.finding("NotAvailable", "is not reconciled: %v", o.Err)
	case o.Object == nil:
		v.await(o.finding("Conditions", "is being created"))
	case o.Object.GetDeletionTimestamp() != nil:
		v.await(o.finding("Progressing", "%s, and will be created again", deletionProgress(o)))
	default:
		v = judgeReport(o)
	}

	if o.Err != nil {
		v.failed = finding{reasonFailed, o.finding("", "is not reconciled: %v", o.Err).message}
	}
	if o.Contest != nil {
		v.contested = finding{reasonContested, o.Contest.String()}
	}
	v.awaited = v.awaited || v.unavailable.found()
	return v
}

func (v *verdict) await(f finding) { v.unavailable, v.progressing = f, f }

// judgeReport believes a component only about its current generation.
func judgeReport(o Observation) verdict {
	report := o.Report(o.Object)
	says := func(conditionType string) api.Condition { return conditions.Find(report.Conditions, conditionType) }
	available := says(conditions.Available).Status == metav1.ConditionTrue
	v := verdict{version: report.Version}

	if len(report.Conditions) == 0 {
		v.await(o.finding("Conditions", "has no conditions: its operator has not answered"))
		return v
	}
	if !report.Current {
		v.awaited = true
		v.progressing = o.finding("Progressing", "has not reported on its current spec")
		// In a fight every repair makes a generation, and that must not move Available.
		if o.Contest == nil || !available {
			v.unavailable = finding{o.Kind + "NotAvailable", v.progressing.message}
		}
		return v
	}

	if !available {
		v.unavailable = o.finding("NotAvailable", "is not available%s", cause(says(conditions.Available)))
	}
	switch c := says(conditions.Progressing); {
	case o.ExpectedVersion != "" && report.Version != o.ExpectedVersion:
		v.progressing = o.finding("Progressing", "is at version %s, not yet %s", cmp.Or(report.Version, "unknown"), o.ExpectedVersion)
	case c.Status == metav1.ConditionTrue:
		v.progressing = o.finding("Progressing", "is progressing%s", cause(c))
	case o.SpecChanged:
		v.progressing = o.finding("Progressing", "has just been changed")
	}
	if c := says(conditions.Degraded); c.Status == metav1.ConditionTrue {
		v.degraded = o.finding("Degraded", "is degraded%s", cause(c))
	}
	if c := says(hcov1.ConditionUpgradeable); c.Status == metav1.ConditionFalse {
		v.notUpgradeable = o.finding("NotUpgradeable", "is not upgradeable%s", cause(c))
	}
	if c := says(conditions.OwnershipContested); c.Status == metav1.ConditionTrue {
		v.contested = finding{reasonContested, o.finding("", "reports a fight%s", cause(c)).message}
	}
	return v
}

// overdue turns a verdict into that of a component which has missed its deadline.
func (v *verdict) overdue(o Observation, deadline time.Duration) {
	waiting := cmp.Or(v.unavailable, v.progressing)
	v.unavailable = waiting
	v.degraded = cmp.Or(v.degraded, finding{o.Kind + "Degraded", fmt.Sprintf("%s (for more than %s)", waiting.message, deadline)})
}

func (v *verdict) healthy() bool {
	return !cmp.Or(v.failed, v.unavailable, v.progressing, v.degraded).found()
}

// state returns the component's line in status.components.
func (v *verdict) state() (hcov1.ComponentState, string) {
	withFailure := func(f finding) string { return strings.Join(messages(f, v.failed), "; ") }
	switch {
	case v.notInstalled:
		return hcov1.ComponentNotInstalled, v.failed.message
	case v.degraded.found():
		return hcov1.ComponentDegraded, withFailure(v.degraded)
	case v.progressing.found():
		return hcov1.ComponentProgressing, withFailure(cmp.Or(v.unavailable, v.progressing))
	case v.unavailable.found():
		return hcov1.ComponentUnavailable, withFailure(v.unavailable)
	case v.failed.found():
		return hcov1.ComponentDegraded, v.failed.message
	}
	return hcov1.ComponentHealthy, ""
}

// messages returns the findings' messages, without those that an earlier one already contains.
func messages(findings ...finding) []string {
	var distinct []string
	for _, f := range findings {
		if f.found() && !slices.ContainsFunc(distinct, func(m string) bool { return strings.Contains(m, f.message) }) {
			distinct = append(distinct, f.message)
		}
	}
	return distinct
}

func cause(c api.Condition) string {
	if text := cmp.Or(c.Message, c.Reason); text != "" {
		return ": " + text
	}
	return ""
}

// deletionProgress says what a terminating component waits for, in its own words if it has any.
func deletionProgress(o Observation) string {
	text := "is being deleted"
	if finalizers := o.Object.GetFinalizers(); len(finalizers) > 0 {
		text += ", held by the finalizers " + strings.Join(finalizers, ", ")
	}
	reported := o.Report(o.Object).Conditions
	for _, conditionType := range []string{conditions.Degraded, conditions.Progressing} {
		if c := conditions.Find(reported, conditionType); c.Status == metav1.ConditionTrue && c.Message != "" {
			return fmt.Sprintf("%s (%s)", text, c.Message)
		}
	}
	return text
}
