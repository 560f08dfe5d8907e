package health

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
)

// Ready returns why the operator is not ready, or nil. Only a fault that has lasted counts.
// storeFailure is nil unless no status could be stored for longer than the grace.
func Ready(hc *hcov1.HyperConverged, storeFailure error, limits Limits, now time.Time) error {
	if hc.DeletionTimestamp != nil || allowsUpgrade(hc) {
		return nil
	}
	if storeFailure != nil {
		return storeFailure
	}
	if c := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionStandingBack); c != nil {
		return errors.New(c.Message)
	}
	if len(hc.Status.Conditions) == 0 && timeLeft(hc.CreationTimestamp, limits.FailureGrace, now) == 0 {
		return fmt.Errorf("the HyperConverged has had no status for more than %s", limits.FailureGrace)
	}

	for _, fault := range []struct {
		condition *metav1.Condition
		status    metav1.ConditionStatus
		limit     time.Duration
	}{
		{meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionReconcileComplete), metav1.ConditionFalse, limits.FailureGrace},
		{degradedStack(hc.Status.Conditions), metav1.ConditionTrue, limits.ComponentDeadline},
	} {
		if c := fault.condition; c != nil && c.Status == fault.status && timeLeft(c.LastTransitionTime, fault.limit, now) == 0 {
			return fmt.Errorf("%s has been %s for more than %s: %s", c.Type, c.Status, fault.limit, c.Message)
		}
	}
	for _, line := range hc.Status.Components {
		if limit, left, runs := limits.running(line, now); runs && left == 0 {
			return fmt.Errorf("%s has not been healthy for more than %s: %s", line.Name, limit, line.Message)
		}
	}
	return nil
}

// Starting returns why an operator that has just started is not ready yet, or nil. Once it is ready, Helm and Flux
// would take no status, or the last version's, for a good outcome.
// The wait has an end, since another replica may hold the Lease until this one is ready.
func Starting(hc *hcov1.HyperConverged, version string, expected component.Versions, started time.Time, limits Limits, now time.Time) error {
	switch stored := storedVersion(hc.Status); {
	case now.Sub(started) >= limits.FailureGrace:
	case len(hc.Status.Conditions) == 0 && hc.CreationTimestamp.Time.Before(started):
		return errors.New("the HyperConverged has no status yet")
	case !meta.IsStatusConditionFalse(hc.Status.Conditions, hcov1.ConditionProgressing):
	case stored != "" && stored != version:
		return fmt.Errorf("the status is still that of version %s", stored)
	case meta.IsStatusConditionTrue(hc.Status.Conditions, hcov1.ConditionReady):
		return expected.ReachedIn(hc.Status)
	}
	return nil
}

// degradedStack returns the Degraded condition, unless that is only about content. Such a cause may have made it
// True long before a grave one came, so it counts only from when the stack became unavailable.
func degradedStack(reported []metav1.Condition) *metav1.Condition {
	degraded := meta.FindStatusCondition(reported, hcov1.ConditionDegraded).DeepCopy()
	if degraded == nil || degraded.Reason == reasonNotDeployed {
		return nil
	}
	available := meta.FindStatusCondition(reported, hcov1.ConditionAvailable)
	if available != nil && available.Status == metav1.ConditionFalse && degraded.LastTransitionTime.Before(&available.LastTransitionTime) {
		degraded.LastTransitionTime = available.LastTransitionTime
	}
	return degraded
}

// Upgradeable returns what OLM is told. The HyperConverged is nil if there is none.
func Upgradeable(hc *hcov1.HyperConverged) metav1.Condition {
	if hc == nil {
		return metav1.Condition{Status: metav1.ConditionTrue, Reason: "Upgradeable", Message: "there is no HyperConverged"}
	}
	if allowsUpgrade(hc) {
		return metav1.Condition{Status: metav1.ConditionTrue, Reason: "UpgradeAllowed", Message: "allowed by " + hcov1.AnnotationAllowUpgrade}
	}
	if c := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionUpgradeable); c != nil {
		return metav1.Condition{Status: c.Status, Reason: c.Reason, Message: c.Message}
	}
	return metav1.Condition{Status: metav1.ConditionFalse, Reason: "Init", Message: "the HyperConverged has no status yet"}
}

func allowsUpgrade(hc *hcov1.HyperConverged) bool {
	return hc.Annotations[hcov1.AnnotationAllowUpgrade] == "true"
}
