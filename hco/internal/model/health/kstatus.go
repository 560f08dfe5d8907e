package health

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/handover"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

// kstatusConditions returns the three conditions that kstatus reads, which is how Helm and Flux judge a resource.
// Exactly one of them is True.
func kstatusConditions(unready finding.List, stalled bool) []api.Condition {
	ready := condition(hcov1.ConditionReady, true, unready)
	notReadyBecause := func(conditionType string, holds bool) api.Condition {
		if holds {
			return condition(conditionType, false, unready)
		}
		return conditions.New(conditionType, false, ready.Reason, "")
	}
	return []api.Condition{
		ready,
		notReadyBecause(hcov1.ConditionReconciling, len(unready) > 0 && !stalled),
		notReadyBecause(hcov1.ConditionStalled, len(unready) > 0 && stalled),
	}
}

// isStalled reports whether waiting is of no more use, or else how soon that may be so. Helm and Flux give up on a
// stalled resource at once, and may roll it back, so a fault that can pass by itself counts only after a deadline.
func (p Pass) isStalled(s summary, overdue bool) (stalled bool, recheck time.Duration) {
	if slices.ContainsFunc(p.Components, func(o Observation) bool { return o.Findings.Has(finding.InvalidSpec, finding.InTheWay, handover.Waits) }) {
		return true, 0
	}
	var waits []time.Duration
	if overdue {
		waits = append(waits, 0)
	}
	if len(s.failed) > 0 {
		waits = append(waits, p.timeLeftFor(hcov1.ConditionReconcileComplete, metav1.ConditionFalse))
	}
	if len(s.degraded)+len(s.notDeployed) > 0 {
		waits = append(waits, p.timeLeftFor(hcov1.ConditionDegraded, metav1.ConditionTrue))
	}
	if len(waits) == 0 {
		return false, 0
	}

	// The latest change may be the one that mends the fault, and it would be rolled back if it had no time to work.
	left := slices.Min(waits)
	for _, o := range p.Components {
		left = max(left, o.LastSpecChange.Add(p.Limits.ComponentDeadline).Sub(p.Now))
	}
	return left == 0, left
}

// timeLeftFor returns what remains of the component deadline for a condition that has this status now.
func (p Pass) timeLeftFor(conditionType string, status metav1.ConditionStatus) time.Duration {
	since := conditions.Timestamp(p.Now)
	if c := meta.FindStatusCondition(p.Status.Conditions, conditionType); c != nil && c.Status == status {
		since = c.LastTransitionTime
	}
	return timeLeft(since, p.Limits.ComponentDeadline, p.Now)
}
