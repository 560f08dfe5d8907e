package health

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// ReasonInvalidPause is that of the condition Paused while an annotation for a pause has a mistake.
const ReasonInvalidPause = "InvalidAnnotation"

// judgePause adds to a verdict that the component is paused, and what waits for that to end. It takes nothing away:
// a pause stops repairs, and hides no fault.
func (v *verdict) judgePause(o Observation) {
	switch {
	case o.Pause != nil && o.Served:
		v.paused = o.finding(ReasonPaused, "Paused", "is paused %s", o.Pause.Terms()).WithNext("%s", howToResume(*o.Pause))
		if o.HeldBack != "" {
			held := o.finding(ReasonPaused, "Paused", "waits for its pause to end, which holds back %s", o.HeldBack)
			v.heldBack = finding.List{held, v.heldBack}.Join()
		}
	case !o.isPausedUnasked():
	case !sspv1.IsPausedByHand(o.Object):
		v.paused = o.finding(ReasonPaused, "Paused", "has not resumed yet").WithNext(waitForOperator)
	default:
		v.paused = o.finding(ReasonPaused, "Paused", "is paused by its own annotation, so nothing of it is repaired").
			WithNext("end the pause: kubectl -n %s annotate %s %s %s-", o.Object.GetNamespace(), strings.ToLower(o.Kind), o.Object.GetName(), sspv1.AnnotationPaused)
		if v.progressing.Found() { // Such a pause has no end, so waiting is of no use.
			v.progressing.Next = v.paused.Next
		}
	}
}

func howToResume(p pause.Pause) string {
	return "wait for the pause to end, or end it now: " + p.ResumeCommand()
}

// saysPaused reports whether the component's own operator has stopped its repairs.
func (o Observation) saysPaused() bool { return o.Object != nil && o.Report(o.Object).Paused }

// isPausedUnasked reports whether the component is paused although the HyperConverged does not ask for that.
func (o Observation) isPausedUnasked() bool { return o.Pause == nil && o.saysPaused() }

// waitsForResume returns a finding if the component's own operator has work that only our pause keeps it from.
// No deadline applies to that, since the pause has an end of its own.
func (o Observation) waitsForResume(report component.Report) finding.Finding {
	const waits = "waits for its pause to end"
	switch progress := conditions.Find(report.Conditions, conditions.Progressing); {
	case o.Pause == nil || !report.Paused || !conditions.IsTrue(report.Conditions, conditions.Available) || len(complaintsIn(report.Conditions)) > 0:
	case progress.Status == metav1.ConditionTrue && progress.Reason == sspv1.ReasonPaused:
		return o.finding(ReasonPaused, "Paused", "%s: %s", waits, progress.Message)
	case progress.Status == metav1.ConditionTrue:
	case !report.Current || o.ExpectedVersion != "" && report.Version != o.ExpectedVersion:
		return o.finding(ReasonPaused, "Paused", "%s, to take up its new spec or version", waits)
	}
	return finding.Finding{}
}

// pausedUntil is nil until the pause has taken hold, so that a user who sees it may begin to edit.
func (o Observation) pausedUntil() *metav1.Time {
	if o.Pause == nil || o.TakesPause && o.Object != nil && !o.saysPaused() {
		return nil
	}
	return new(metav1.NewTime(o.Pause.Until))
}

// pauseCondition returns the condition Paused, or none if there is no pause and no mistake in asking for one.
func (p Pass) pauseCondition(pausedComponents finding.List) []api.Condition {
	var pauses, mistakes []string
	for _, each := range p.Pauses {
		pauses = append(pauses, each.String())
	}
	for _, o := range p.Components {
		if o.isPausedUnasked() {
			pauses = append(pauses, pausedComponents.Of(o.Kind).Messages()...)
		}
	}
	reason := ""
	for _, problem := range pause.Validate(p.HyperConverged) {
		reason, mistakes = ReasonInvalidPause, append(mistakes, "ignored: "+problem.Error())
	}
	all := slices.Concat(pauses, mistakes)
	if len(all) == 0 {
		return nil
	}
	return []api.Condition{conditions.New(hcov1.ConditionPaused, len(pauses) > 0, cmp.Or(reason, string(ReasonPaused)), strings.Join(all, "; "))}
}
