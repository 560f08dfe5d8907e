package health

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// GuardPart is what the findings of the uninstall's guard are about. They are told as its blocker.
const GuardPart = "guard"

// Blocked words the Blocker for a cause.
func Blocked(cause string) finding.Finding {
	return finding.New(hcov1.ReasonUninstallBlocked, "%s; to call the uninstall off, annotate the HyperConverged %s=true",
		conditions.Truncate(cause, 3*maxCauseBytes), hcov1.AnnotationAbandonUninstall)
}

// block puts the blocker, if there is one, before all else.
func (s *summary) block(blocker finding.Finding, howFar string) {
	if blocker.Found() {
		blocker.Message = howFar + ": " + blocker.Message
		s.failed, s.progressing = slices.Insert(s.failed, 0, blocker), slices.Insert(s.progressing, 0, blocker)
		s.stalled = true
	}
}

// UninstallHasBegun reports whether any component has been deleted for it. From then on none is made again,
// whatever blocks the rest. While the status says that nothing has been, a deletion is someone else's mistake.
func UninstallHasBegun(p Pass) bool {
	hasReason := func(conditionType, reason string) bool {
		c := meta.FindStatusCondition(p.Status.Conditions, conditionType)
		return c != nil && c.Reason == reason
	}
	saidUntouched := hasReason(hcov1.ConditionReconcileComplete, hcov1.ReasonUninstallBlocked)
	return hasReason(hcov1.ConditionAvailable, string(ReasonDeleting)) || slices.ContainsFunc(p.Components, func(o Observation) bool {
		if o.IsOff(p.HyperConverged) { // It is deleted for that reason alone.
			return false
		}
		if o.Object != nil {
			return kube.Deleting(o.Object) && !saidUntouched || o.Object.GetAnnotations()[ownership.UninstallAnnotation] != ""
		}
		_, listed := o.LastSeen(p.HyperConverged)
		return listed && o.Served && !o.Unread && !saidUntouched
	})
}

// UninstallIsOlderThan reports whether the uninstall has been under way for longer than the limit.
func UninstallIsOlderThan(p Pass, limit time.Duration) bool {
	return timeLeft(p.uninstallBegan(), limit, p.Now) == 0
}

// Deletion is the state of an uninstall that has begun.
type Deletion struct {
	Status hcov1.HyperConvergedStatus
	// Recheck is how soon the next component times out.
	Recheck time.Duration
	// Release is set when the finalizer can go, leaving the Orphans behind.
	Release bool
	Orphans []string
	// Overdue is set once the uninstall as a whole has outlasted the deletion timeout.
	Overdue bool
}

// Deleting decides how far an uninstall has come. The observations must be uncached.
func Deleting(p Pass) Deletion {
	d := Deletion{Status: p.baseStatus(), Release: true}
	d.Overdue = UninstallIsOlderThan(p, p.Limits.DeletionTimeout)
	uninstalling := finding.New(ReasonDeleting, "the stack is being uninstalled")
	s := p.newSummary(p.Notices)
	s.unavailable, s.progressing, s.degraded = finding.List{uninstalling}, finding.List{uninstalling}, nil

	for _, o := range p.Components {
		line := hcov1.ComponentStatus{Name: o.Kind, GracePeriodSeconds: o.GracePeriodSeconds}
		switch failure := o.failure("could not be deleted"); {
		case failure.Found():
			describe(&line, hcov1.ComponentDeleting, failure)
			s.failed = append(s.failed, failure)
		case o.Object != nil && p.Blocker.Found() && !kube.Deleting(o.Object):
			describe(&line, hcov1.ComponentDeleting, o.finding(p.Blocker.Reason, "", "is still in place, since the uninstall is blocked").
				WithNext("%s", NextStep(p.HyperConverged, metav1.Condition{Reason: hcov1.ReasonUninstallBlocked})))
		case o.Object != nil:
			progress := o.finding(ReasonDeleting, "", "%s", deletionProgress(o)).WithNext("start whatever serves %s; to end an uninstall without it: %s",
				holders(o), p.orphanHint())
			describe(&line, hcov1.ComponentDeleting, progress, o.OperatorFault)
			s.progressing = append(s.progressing, finding.New(ReasonDeleting, "%s", line.Message))
		case o.Findings.Has(finding.Conflict):
			line.State = hcov1.ComponentDeleting // An accessory is left.
		case o.LeftToUser != "":
			describe(&line, hcov1.ComponentUnmanaged, o.leftToUser())
		case o.Served || o.Required:
			line.State = hcov1.ComponentDeleted
		default:
			line.State = hcov1.ComponentNotInstalled
		}
		d.Status.Components = append(d.Status.Components, line)
		if line.State != hcov1.ComponentDeleting {
			continue
		}

		left := p.deletionTimeLeft(o)
		d.Recheck = earliest(d.Recheck, left)
		d.Release = d.Release && left == 0 && p.mayOrphan()
		if left == 0 {
			d.Orphans = append(d.Orphans, line.Message)
			s.degraded = append(s.degraded, finding.New(reasonDeletionTimedOut, "after %s, %s", p.deletionTimeout(o), line.Message))
		}
	}

	if len(s.degraded) > 0 {
		s.stalled = true
		s.degraded = append(s.degraded, finding.New(reasonDeletionTimedOut, "to stop waiting, annotate the HyperConverged %s=%s",
			hcov1.AnnotationOnDeletionTimeout, hcov1.OnDeletionTimeoutOrphan))
	}
	s.block(p.Blocker, "the uninstall has begun, and cannot go on")
	d.Status = s.publish(d.Status, p.HyperConverged, p.Now)
	return d
}

// deletionTimeLeft counts from the component's own deletion, since an uninstall may be blocked for days first.
func (p Pass) deletionTimeLeft(o Observation) time.Duration {
	since := p.uninstallBegan()
	if o.Object != nil && o.Object.GetDeletionTimestamp() != nil {
		since = *o.Object.GetDeletionTimestamp()
	}
	return timeLeft(since, p.deletionTimeout(o), p.Now)
}

func (p Pass) deletionTimeout(o Observation) time.Duration {
	return p.Limits.DeletionTimeout + time.Duration(ptr.Deref(o.GracePeriodSeconds, 0))*time.Second
}

// uninstallBegan stands in for a component that could not be read or deleted. A blocked stack stays
// available, so its uninstall began when that ended. For one that was unavailable before, no later time than
// the request's is stored.
func (p Pass) uninstallBegan() metav1.Time {
	switch available := meta.FindStatusCondition(p.Status.Conditions, hcov1.ConditionAvailable); {
	case available != nil && available.Status == metav1.ConditionTrue:
		return conditions.Timestamp(p.Now)
	case available != nil && p.DeletionTimestamp.Before(&available.LastTransitionTime):
		return available.LastTransitionTime
	}
	return *p.DeletionTimestamp
}
