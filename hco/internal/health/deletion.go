package health

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/workloads"
)

// BlockedByWorkloads words the Blocker for workloads that an uninstall would destroy.
func BlockedByWorkloads(found workloads.Found) string {
	return Blocked(errors.New(found.Advice()))
}

// Blocked words the Blocker for any cause.
func Blocked(cause error) string {
	return fmt.Sprintf("nothing has been deleted: %v; to call the uninstall off, annotate the HyperConverged %s=true",
		cause, hcov1.AnnotationAbandonUninstall)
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
	d.Overdue = timeLeft(p.uninstallBegan(), p.Limits.DeletionTimeout, p.Now) == 0
	uninstalling := finding{reasonDeleting, "the stack is being uninstalled"}
	s := summary{unavailable: []finding{uninstalling}, progressing: []finding{uninstalling}, notices: p.Notices}
	mayOrphan := p.Annotations[hcov1.AnnotationOnDeletionTimeout] == hcov1.OnDeletionTimeoutOrphan

	for _, o := range p.Components {
		line := hcov1.ComponentStatus{Name: o.Kind, State: hcov1.ComponentDeleting, GracePeriodSeconds: o.GracePeriodSeconds}
		switch {
		case o.Err != nil:
			line.Message = o.finding("", "could not be deleted: %v", o.Err).message
			s.failed = append(s.failed, finding{reasonFailed, line.Message})
		case o.Object != nil:
			line.Message = o.finding("", "%s", deletionProgress(o)).message
			s.progressing = append(s.progressing, finding{reasonDeleting, line.Message})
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
		d.Release = d.Release && left == 0 && mayOrphan
		if left == 0 {
			d.Orphans = append(d.Orphans, line.Message)
			s.degraded = append(s.degraded, finding{reasonDeletionTimedOut, fmt.Sprintf("after %s, %s", p.deletionTimeout(o), line.Message)})
		}
	}

	if len(s.degraded) > 0 {
		s.degraded = append(s.degraded, finding{reasonDeletionTimedOut, fmt.Sprintf("to stop waiting, annotate the HyperConverged %s=%s",
			hcov1.AnnotationOnDeletionTimeout, hcov1.OnDeletionTimeoutOrphan)})
	}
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
// available, so its uninstall began when that ended.
func (p Pass) uninstallBegan() metav1.Time {
	switch available := meta.FindStatusCondition(p.Status.Conditions, hcov1.ConditionAvailable); {
	case available != nil && available.Status == metav1.ConditionTrue:
		return conditions.Timestamp(p.Now)
	case available != nil && p.DeletionTimestamp.Before(&available.LastTransitionTime):
		return available.LastTransitionTime
	}
	return *p.DeletionTimestamp
}
