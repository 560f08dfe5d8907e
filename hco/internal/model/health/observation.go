// Package health derives a HyperConverged's status and the operator's readiness from what was observed.
// Nothing here uses a client or a clock of its own, and every deadline runs from a time stored in the API.
package health

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/shared/finding"
)

// Limits say how long a fault may last before it counts.
type Limits struct {
	FailureGrace      time.Duration
	ComponentDeadline time.Duration
	RolloutDeadline   time.Duration
	DeletionTimeout   time.Duration
}

// Observation is what one pass learned about one component.
type Observation struct {
	component.Component
	// Served is false while its CRD is missing or being deleted.
	Served bool
	// Object is our resource, if there is one.
	Object *unstructured.Unstructured
	// LeftToUser names the user's own resource of an optional component, which HCO neither writes nor judges.
	LeftToUser string
	// Unread is set if the resource could not be read, so that its absence means nothing.
	Unread bool
	// Accessories are those that HCO provides for it.
	Accessories []corev1.ObjectReference
	// Findings are the pass's about it.
	Findings finding.List
	// OperatorFault is what is wrong with its operator, if that is one of Keelson's.
	OperatorFault finding.Finding
	// Explanation is what HCO knows of why the component may not work, which the component cannot say itself.
	Explanation finding.Finding
	// GracePeriodSeconds is for the status field of that name. It is nil until it has been measured.
	GracePeriodSeconds *int64
	// SpecChanged is set if this pass wrote its spec.
	SpecChanged bool
	// SpecPending is set if this pass had to write its spec, and could not.
	SpecPending bool
	// Pause is set while HCO leaves it alone, and HeldBack then names what HCO would otherwise do to it.
	Pause    *pause.Pause
	HeldBack string
	// LastSpecChange is when this process last wrote its spec. A restart loses it, which only makes health stricter.
	LastSpecChange time.Time
	// ExpectedVersion is empty if any version will do.
	ExpectedVersion string
}

// timeLeft returns how much of limit remains after since, or zero. Stored times are rounded down to
// whole seconds, so one second is added: a limit may be noticed late, but never early.
func timeLeft(since metav1.Time, limit time.Duration, now time.Time) time.Duration {
	return max(0, since.Add(limit+time.Second).Sub(now))
}

// earliest returns the shorter of two waits, where zero is no wait at all.
func earliest(a, b time.Duration) time.Duration {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}
