package health

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
)

// deadline says which limit runs for a component. A change from one to the other starts afresh.
type deadline int

const (
	noDeadline deadline = iota
	// componentDeadline runs while it is silent, behind its spec, or failing.
	componentDeadline
	// rolloutDeadline runs while it says that it is working, which may take long on many nodes.
	rolloutDeadline
)

// startDeadline records in a component's line since when its deadline has run.
func (p Pass) startDeadline(line *hcov1.ComponentStatus, d deadline) {
	stored := StoredLine(p.Status, line.Name)
	switch d {
	case componentDeadline:
		line.UnavailableSince = p.since(stored.UnavailableSince)
	case rolloutDeadline:
		line.ProgressingSince = p.since(stored.ProgressingSince)
	case noDeadline:
	}
}

// since continues a stored wait, or starts one.
func (p Pass) since(stored *metav1.Time) *metav1.Time {
	if stored != nil {
		return stored
	}
	// Upstream's CRD stores no components. There the stack's own conditions stand in.
	if len(p.Status.Components) == 0 && !saysIgnored(p.HyperConverged) {
		if c := meta.FindStatusCondition(p.Status.Conditions, hcov1.ConditionProgressing); c != nil && c.Status == metav1.ConditionTrue {
			return &c.LastTransitionTime
		}
		if c := meta.FindStatusCondition(p.Status.Conditions, hcov1.ConditionAvailable); c != nil && c.Status == metav1.ConditionFalse {
			return &c.LastTransitionTime
		}
	}
	return new(conditions.Timestamp(p.Now))
}

// running returns the limit that runs for a component and what remains of it, or false if none does.
func (l Limits) running(line hcov1.ComponentStatus, now time.Time) (limit, left time.Duration, runs bool) {
	switch {
	case line.UnavailableSince != nil:
		return l.ComponentDeadline, timeLeft(*line.UnavailableSince, l.ComponentDeadline, now), true
	case line.ProgressingSince != nil:
		return l.RolloutDeadline, timeLeft(*line.ProgressingSince, l.RolloutDeadline, now), true
	}
	return 0, 0, false
}

// StoredLine returns what the last pass said of a component, which is empty if it said nothing.
func StoredLine(status hcov1.HyperConvergedStatus, name string) hcov1.ComponentStatus {
	for _, line := range status.Components {
		if line.Name == name {
			return line
		}
	}
	return hcov1.ComponentStatus{}
}
