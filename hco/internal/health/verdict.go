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
	deadline     deadline
	version      string
}

func (o Observation) finding(suffix, format string, args ...any) finding {
	return finding{reason: o.Kind + suffix, message: conditions.Truncate(o.Kind+" "+fmt.Sprintf(format, args...), maxCauseBytes)}
}

func (p Pass) judge(o Observation) verdict {
	v := verdict{deadline: componentDeadline}
	switch lost := p.isLost(o); {
	case lost && !o.Required:
		v.degraded = o.finding("Degraded", "was installed, but the CRD %s is missing or being deleted; "+
			"to go on without it, annotate the HyperConverged %s=%s", o.CRD, hcov1.AnnotationForgetComponents, o.Kind)
	case !o.Served && !o.Required:
		v = verdict{notInstalled: true}
	case !o.Served:
		v.unavailable = o.finding("NotAvailable", "cannot be deployed: the CRD %s is missing or being deleted", o.CRD)
		v.failed = finding{reasonFailed, v.unavailable.message}
		if lost {
			v.degraded = finding{o.Kind + "Degraded", v.unavailable.message}
		}
	case o.Object == nil && o.Err != nil:
		v.unavailable = o.finding("NotAvailable", "is not reconciled: %v", o.Err)
	case o.Object == nil:
		v.await(o.finding("Conditions", "is being created"))
	case o.Object.GetDeletionTimestamp() != nil:
		v.await(o.finding("Progressing", "%s, and will be created again", deletionProgress(o)))
	default:
		v = p.judgeReport(o)
	}

	if o.Err != nil {
		v.failed = finding{reasonFailed, o.finding("", "is not reconciled: %v", o.Err).message}
	}
	if o.Contest != nil {
		v.contested = finding{reasonContested, o.Contest.String()}
	}
	for _, f := range []*finding{&v.unavailable, &v.progressing, &v.degraded} {
		if f.found() && o.Explanation != "" {
			f.message += " (" + o.Explanation + ")"
		}
	}
	return v
}

func (v *verdict) await(f finding) { v.unavailable, v.progressing = f, f }

// synchronized is KubeVirt's condition for whether its last attempt to apply the spec worked.
const synchronized = "Synchronized"

// judgeReport goes by what a component says. Its generation serves only to withhold "done": KubeVirt leaves
// that behind throughout a rollout, and for good when one fails.
func (p Pass) judgeReport(o Observation) verdict {
	report := o.Report(o.Object)
	says := func(conditionType string) api.Condition { return conditions.Find(report.Conditions, conditionType) }
	v := verdict{version: report.Version, deadline: componentDeadline}
	if len(report.Conditions) == 0 {
		v.await(o.finding("Conditions", "has no conditions: its operator has not answered"))
		return v
	}

	switch complaints := complaintsIn(report.Conditions); {
	case says(conditions.Progressing).Status == metav1.ConditionTrue:
		// KubeVirt and CDI also say Degraded throughout a normal update.
		v.deadline = rolloutDeadline
		v.progressing = o.finding("Progressing", "is progressing%s", quote(slices.Insert(complaints, 0, says(conditions.Progressing))...))
	case len(complaints) > 0 && quote(complaints...) == "" && p.Now.Sub(o.LastSpecChange) < p.Limits.ComponentDeadline:
		// CDI never says Progressing after an edit. It says Degraded, with no reason, until its new pods are ready.
		v.progressing = o.finding("Progressing", "has just been changed, and says Degraded with no reason, as it does while a pod starts")
	case len(complaints) > 0:
		v.degraded = o.finding("Degraded", "is degraded%s", quote(complaints...))
	case !report.Current:
		v.progressing = o.finding("Progressing", "has not reported on its current spec")
	case says(conditions.Available).Status != metav1.ConditionTrue:
	case o.ExpectedVersion != "" && report.Version != o.ExpectedVersion:
		v.deadline = rolloutDeadline
		v.progressing = o.finding("Progressing", "is at version %s, not yet %s", cmp.Or(report.Version, "unknown"), o.ExpectedVersion)
	case o.SpecChanged:
		v.deadline, v.progressing = noDeadline, o.finding("Progressing", "has just been changed")
	default:
		v.deadline = noDeadline
	}

	// A component may say nothing of its availability, and only complain.
	if c := says(conditions.Available); c.Status != metav1.ConditionTrue && (c.Type != "" || !v.degraded.found()) {
		v.unavailable = o.finding("NotAvailable", "is not available%s", quote(c))
	}
	if c := says(hcov1.ConditionUpgradeable); c.Status == metav1.ConditionFalse {
		v.notUpgradeable = o.finding("NotUpgradeable", "is not upgradeable%s", quote(c))
	}
	if c := says(conditions.OwnershipContested); c.Status == metav1.ConditionTrue {
		v.contested = finding{reasonContested, o.finding("", "reports a fight%s", quote(c)).message}
	}
	return v
}

// complaintsIn returns the conditions by which a component says that something is wrong.
func complaintsIn(reported []api.Condition) (complaints []api.Condition) {
	if c := conditions.Find(reported, conditions.Degraded); c.Status == metav1.ConditionTrue {
		complaints = append(complaints, c)
	}
	if c := conditions.Find(reported, synchronized); c.Status == metav1.ConditionFalse {
		complaints = append(complaints, c)
	}
	return complaints
}

// overdue turns a verdict into that of a component which has missed its deadline.
func (v *verdict) overdue(o Observation, limit time.Duration) {
	waiting := strings.Join(messages(v.progressing, v.unavailable), "; ")
	v.degraded = cmp.Or(v.degraded, finding{o.Kind + "Degraded", fmt.Sprintf("%s (for more than %s)", waiting, limit)})
}

func (v *verdict) healthy() bool {
	return !cmp.Or(v.failed, v.unavailable, v.progressing, v.degraded).found()
}

// state returns the component's line in status.components.
func (v *verdict) state() (hcov1.ComponentState, string) {
	withFailure := func(findings ...finding) string { return strings.Join(messages(append(findings, v.failed)...), "; ") }
	switch {
	case v.notInstalled:
		return hcov1.ComponentNotInstalled, v.failed.message
	case v.degraded.found():
		return hcov1.ComponentDegraded, withFailure(v.degraded)
	case v.progressing.found():
		return hcov1.ComponentProgressing, withFailure(v.progressing, v.unavailable)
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

// quote returns the conditions' own words after a colon, each once, or "" if they have none.
func quote(reported ...api.Condition) string {
	var words []string
	for _, c := range reported {
		text := cmp.Or(c.Message, c.Reason)
		if c.Message != "" && c.Reason != "" {
			text += " (" + c.Reason + ")"
		}
		if text != "" && !slices.Contains(words, text) {
			words = append(words, text)
		}
	}
	if len(words) == 0 {
		return ""
	}
	return ": " + strings.Join(words, "; ")
}

// deletionProgress says what a terminating component waits for, in its own words if it has any.
func deletionProgress(o Observation) string {
	text := "is being deleted"
	if finalizers := o.Object.GetFinalizers(); len(finalizers) > 0 {
		text += ", held by the finalizers " + strings.Join(finalizers, ", ")
	}
	reported := o.Report(o.Object).Conditions
	candidates := complaintsIn(reported)
	if c := conditions.Find(reported, conditions.Progressing); c.Status == metav1.ConditionTrue {
		candidates = append(candidates, c)
	}
	if i := slices.IndexFunc(candidates, func(c api.Condition) bool { return c.Message != "" }); i >= 0 {
		return fmt.Sprintf("%s (%s)", text, candidates[i].Message)
	}
	return text
}
