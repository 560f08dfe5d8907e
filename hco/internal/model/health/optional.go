package health

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

const reasonLeftToUser finding.Reason = "LeftToUser"

// Listed returns the components of which the status has something to say.
func (p Pass) Listed() []Observation {
	return slices.DeleteFunc(slices.Clone(p.Components), func(o Observation) bool {
		switch {
		case len(o.Findings) > 0:
			return false
		case o.IsOff(p.HyperConverged):
			return o.Object == nil || p.DeletionTimestamp == nil && p.isOverdue(o) && p.mayOrphan()
		}
		return o.OmitIfAbsent && !o.Served && !o.Required && o.Object == nil && !p.isLost(o) && !o.IsSwitchedOn(p.HyperConverged)
	})
}

func (o Observation) leftToUser() finding.Finding {
	return finding.New(reasonLeftToUser, "%s is yours, so HCO neither writes nor judges it; to hand it over, annotate it %s=true",
		o.LeftToUser, ownership.AdoptAnnotation)
}

// judgeTurnedOff is for a component that is no longer wanted. Its own health does not count, only its removal.
func (p Pass) judgeTurnedOff(o Observation) verdict {
	v := verdict{failed: o.failure("is turned off, and could not be removed"), contested: o.Findings.With(finding.Contested).Join()}
	if v.removing = o.Object != nil; !v.removing {
		v.notInstalled = !o.Unread
		return v
	}
	if v.failed.Found() {
		return v
	}
	if waiting := o.Findings.With(finding.Waiting).Join(); waiting.Found() {
		v.progressing = o.finding(ReasonDeleting, "Progressing", "is turned off, and stays for now: %s", waiting.Message).
			WithNext("turn it on again in the HyperConverged, which keeps them")
		return v
	}
	v.progressing = o.finding(ReasonDeleting, "Progressing", "is turned off, and %s; to go on without it, annotate the HyperConverged %s=%s",
		deletionProgress(o), hcov1.AnnotationOnDeletionTimeout, hcov1.OnDeletionTimeoutOrphan).WithNext("start whatever serves %s", holders(o))
	if p.isOverdue(o) {
		v.overdue(o, p.Limits.DeletionTimeout)
	}
	return v
}

// DeletionTimeLeft returns how much longer the deletion of a component that is turned off may take, or zero.
func (l Limits) DeletionTimeLeft(deleted metav1.Object, now time.Time) time.Duration {
	return timeLeft(*deleted.GetDeletionTimestamp(), l.DeletionTimeout, now)
}

func (p Pass) isOverdue(o Observation) bool {
	return kube.Deleting(o.Object) && p.Limits.DeletionTimeLeft(o.Object, p.Now) == 0
}

func (p Pass) mayOrphan() bool {
	return p.Annotations[hcov1.AnnotationOnDeletionTimeout] == hcov1.OnDeletionTimeoutOrphan
}

func (p Pass) orphanHint() string {
	return annotate(p, hcov1.AnnotationOnDeletionTimeout+"="+hcov1.OnDeletionTimeoutOrphan)
}

// holders names what a component's deletion waits for.
func holders(o Observation) string {
	return cmp.Or(strings.Join(o.Object.GetFinalizers(), ", "), "its deletion")
}
