package health

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/handover"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

const (
	// maxCauseBytes leaves room in one condition for the cause of every component.
	maxCauseBytes  = 900
	maxReasonBytes = 64
)

// failures are the reasons for which a component counts as not reconciled.
var failures = []finding.Reason{
	finding.InvalidSpec, finding.InTheWay, handover.Waits, machines.ReasonWouldStrand, ReasonVirtOperator, reasonHistoryFailed, finding.DeployFailed, finding.RequestFailed,
}

// verdict holds a component's findings, one for each condition of the HyperConverged that it can spoil.
type verdict struct {
	failed, unavailable, progressing, degraded, notUpgradeable, contested, paused finding.Finding
	// heldBack makes the stack Progressing, and is no fault of the component: it only waits for its pause to end.
	heldBack finding.Finding

	// unmanaged is no fault.
	unmanaged finding.Finding

	notInstalled bool
	// removing is set while a component that is turned off still exists.
	removing bool
	deadline deadline
	version  string
}

// finding returns one about the component. Conditions give as its reason the component's kind and the suffix.
func (o Observation) finding(reason finding.Reason, suffix, format string, args ...any) finding.Finding {
	return finding.Finding{
		Reason: reason, ConditionReason: o.Kind + suffix, Part: o.Kind,
		Message: conditions.Truncate(o.Kind+" "+fmt.Sprintf(format, args...), maxCauseBytes),
	}
}

// quoting is finding for what the component says of itself. The first condition gives the reason and the next step.
func (o Observation) quoting(suffix, text, fallbackNext string, said ...api.Condition) finding.Finding {
	f := o.finding(finding.Reason(conditions.Truncate(cmp.Or(said[0].Reason, suffix), maxReasonBytes)), suffix, "%s%s", text, quote(said...))
	f.Next = nextFor(said[0], fallbackNext)
	return f
}

// failure returns why the component could not be read, rendered or written, if that is so.
func (o Observation) failure(verb string) finding.Finding {
	cause := o.Findings.With(failures...).Join()
	if !cause.Found() {
		return cause
	}
	f := o.finding(cause.Reason, "", "%s: %s", verb, cause.Message)
	f.ConditionReason, f.Next = reasonFailed, cause.Next
	return f
}

func (p Pass) judge(o Observation) verdict {
	if o.IsOff(p.HyperConverged) && o.HeldBack == "" {
		return p.judgeTurnedOff(o)
	}
	v, failure := verdict{deadline: componentDeadline}, o.failure("is not reconciled")
	switch lost := p.isLost(o); {
	case lost && !o.Required:
		v.degraded = o.finding(ReasonCRDMissing, "Degraded", "was installed, but the CRD %s is missing or being deleted; "+
			"to go on without it, annotate the HyperConverged %s=%s", o.CRD, hcov1.AnnotationForgetComponents, o.Kind).WithNext("%s", o.howToInstall())
	case o.LeftToUser != "":
		return verdict{unmanaged: o.leftToUser()}
	case !o.Served && !o.Required:
		v = verdict{notInstalled: true}
	case !o.Served:
		v.unavailable = o.finding(ReasonCRDMissing, "NotAvailable", "cannot be deployed: the CRD %s is missing or being deleted", o.CRD).WithNext("%s", o.howToInstall())
		if v.failed = shownAs(reasonFailed, v.unavailable); lost {
			v.degraded = shownAs(o.Kind+"Degraded", v.unavailable)
		}
	case o.Object == nil && failure.Found():
		v.unavailable = shownAs(o.Kind+"NotAvailable", failure)
	case o.Object == nil && o.Pause != nil:
		v.unavailable = o.finding(ReasonPaused, "NotAvailable", "does not exist, and is not created while it is paused").WithNext("%s", howToResume(*o.Pause))
	case o.Object == nil:
		v.await(o.finding(ReasonCreating, "Conditions", "is being created"))
	case kube.Deleting(o.Object):
		v.await(o.finding(ReasonDeleting, "Progressing", "%s, and will be created again", deletionProgress(o)).WithNext("%s", nextForDeletion(o)))
	default:
		v = p.judgeReport(o)
	}
	v.judgePause(o)
	v.failed, v.contested = cmp.Or(failure, v.failed), cmp.Or(o.Findings.With(finding.Contested).Join(), v.contested)

	// Either of these says more than anything that the component may have said before.
	if fault := cmp.Or(o.OperatorFault, o.Findings.With(finding.KeptDeleted).Join()); fault.Found() {
		v.degraded = o.finding(fault.Reason, "Degraded", "is not being kept up: %s", fault.Message).WithNext("%s", fault.Advice())
		v.deadline = componentDeadline
	}
	for _, f := range []*finding.Finding{&v.unavailable, &v.progressing, &v.degraded} {
		if f.Found() && o.Explanation.Found() {
			f.Message, f.Next = f.Message+" ("+o.Explanation.Message+")", cmp.Or(o.Explanation.Next, f.Next)
		}
	}
	return v
}

func (o Observation) howToInstall() string {
	if o.BesideVirtOperator {
		return InstallKubeVirt
	}
	return "install the operator that provides " + o.CRD
}

func shownAs(conditionReason string, f finding.Finding) finding.Finding {
	f.ConditionReason = conditionReason
	return f
}

func (v *verdict) await(f finding.Finding) { v.unavailable, v.progressing = f, f }

// synchronized is KubeVirt's condition for whether its last attempt to apply the spec worked.
const synchronized = "Synchronized"

// judgeReport goes by what a component says. Its generation serves only to withhold "done": KubeVirt leaves
// that behind throughout a rollout, and for good when one fails.
func (p Pass) judgeReport(o Observation) verdict {
	report := o.Report(o.Object)
	says := func(conditionType string) api.Condition { return conditions.Find(report.Conditions, conditionType) }
	v := verdict{version: conditions.Truncate(report.Version, maxReasonBytes), deadline: componentDeadline}
	if len(report.Conditions) == 0 {
		v.await(o.finding(ReasonSilent, "Conditions", "has no conditions: its operator has not answered").WithNext(waitForOperator))
		return v
	}

	v.heldBack = o.waitsForResume(report)
	switch complaints := complaintsIn(report.Conditions); {
	case v.heldBack.Found():
		v.deadline = noDeadline
	case says(conditions.Progressing).Status == metav1.ConditionTrue:
		// KubeVirt and CDI also say Degraded throughout a normal update.
		v.deadline = rolloutDeadline
		v.progressing = o.quoting("Progressing", "is progressing", "", slices.Insert(complaints, 0, says(conditions.Progressing))...)
	case len(complaints) > 0 && quote(complaints...) == "":
		// CDI never says Progressing after an edit or in a drain. It says Degraded, with no reason, until its new pods are ready.
		v.progressing = o.finding(ReasonPodStarting, "Progressing", "says Degraded with no reason, as it does while one of its pods starts")
	case len(complaints) > 0:
		v.degraded = o.quoting("Degraded", "is degraded", mendWhatItReports, complaints...)
	case !report.Current:
		v.progressing = o.finding(ReasonBehind, "Progressing", "has not reported on its current spec").WithNext(waitForOperator)
	case says(conditions.Available).Status != metav1.ConditionTrue:
	case o.ExpectedVersion != "" && report.Version != o.ExpectedVersion:
		v.deadline = rolloutDeadline
		v.progressing = o.finding(ReasonOtherVersion, "Progressing", "is at version %s, not yet %s", cmp.Or(report.Version, "unknown"), o.ExpectedVersion).
			WithNext("wait for its operator to reach %s, or upgrade that", o.ExpectedVersion)
	case o.SpecPending:
		v.deadline, v.progressing = noDeadline, o.finding(finding.Conflict, "Progressing", "has not been given its current spec yet")
	case o.SpecChanged:
		v.deadline, v.progressing = noDeadline, o.finding(ReasonBehind, "Progressing", "has just been changed")
	default:
		v.deadline = noDeadline
	}

	// A component may say nothing of its availability, and only complain.
	if c := says(conditions.Available); c.Status != metav1.ConditionTrue && (c.Type != "" || !v.degraded.Found()) {
		v.unavailable = o.quoting("NotAvailable", "is not available", "", c)
	}
	if c := says(hcov1.ConditionUpgradeable); c.Status == metav1.ConditionFalse {
		v.notUpgradeable = o.quoting("NotUpgradeable", "is not upgradeable", "", c)
	}
	if c := says(conditions.OwnershipContested); c.Status == metav1.ConditionTrue {
		v.contested = o.finding(finding.Contested, "", "reports a fight%s", quote(c))
		v.contested.ConditionReason = ""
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
	late := shownAs(o.Kind+"Degraded", cmp.Or(v.progressing, v.unavailable))
	late.Message = fmt.Sprintf("%s (for more than %s)", strings.Join(messages(v.progressing, v.unavailable), "; "), limit)
	if late.KnownAdvice() == "" || late.Next == waitForOperator {
		late.Next = waitingIsNoHelp
	}
	v.degraded = cmp.Or(v.degraded, late)
}

func (v *verdict) healthy() bool {
	return !cmp.Or(v.failed, v.unavailable, v.progressing, v.degraded, v.paused).Found()
}

// describe fills in the component's line in status.components.
func (v *verdict) describe(line *hcov1.ComponentStatus) {
	switch {
	case v.notInstalled:
		describe(line, hcov1.ComponentNotInstalled, v.failed)
	case v.unmanaged.Found():
		describe(line, hcov1.ComponentUnmanaged, v.unmanaged)
	case v.removing:
		describe(line, hcov1.ComponentDeleting, cmp.Or(v.degraded, v.progressing, v.failed))
	case v.degraded.Found():
		describe(line, hcov1.ComponentDegraded, v.degraded, v.failed, v.paused, v.heldBack)
	case v.progressing.Found():
		describe(line, hcov1.ComponentProgressing, v.progressing, v.unavailable, v.failed, v.paused, v.heldBack)
	case v.unavailable.Found():
		describe(line, hcov1.ComponentUnavailable, v.unavailable, v.failed, v.paused, v.heldBack)
	case v.failed.Found():
		describe(line, hcov1.ComponentDegraded, v.failed, v.paused, v.heldBack)
	case v.paused.Found():
		describe(line, hcov1.ComponentPaused, v.paused, v.heldBack)
	default:
		line.State = hcov1.ComponentHealthy
	}
}

// describe takes the reason from the first finding, and the next step from the first that has a particular one.
func describe(line *hcov1.ComponentStatus, state hcov1.ComponentState, findings ...finding.Finding) {
	line.State, line.Reason, line.Message = state, string(findings[0].Reason), strings.Join(messages(findings...), "; ")
	for _, f := range findings {
		line.Next = cmp.Or(line.Next, f.KnownAdvice())
	}
	if line.Message != "" {
		line.Next = conditions.Truncate(cmp.Or(line.Next, findings[0].Advice()), maxCauseBytes)
	}
}

// messages returns the findings' messages, without those that an earlier one already contains.
func messages(findings ...finding.Finding) []string {
	var distinct []string
	for _, f := range findings {
		if f.Found() && !slices.ContainsFunc(distinct, func(m string) bool { return strings.Contains(m, f.Message) }) {
			distinct = append(distinct, f.Message)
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
