package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/meta"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/pause"
)

// paused returns a stack whose SSP has been asked to pause for a day, and says that it has.
func paused(change func(*Observation)) *stack {
	s := newStack()
	s.Pauses = pause.List{{Scope: "SSP", Until: epoch.Add(24 * time.Hour), Reason: "a test"}}
	s.ssp.Pause, s.ssp.TakesPause = &s.Pauses[0], true
	if change(s.ssp); s.ssp.Object != nil {
		s.ssp.Object.Object["status"].(map[string]any)["paused"] = true
	}
	return s
}

func TestAPauseHidesNothing(t *testing.T) {
	waiting := faults{"Progressing": "SSPPaused", "Upgradeable": "SSPPaused"}
	for _, tc := range []struct {
		name   string
		change func(*Observation)
		faults faults
		// state is the component's at once, and later its state two hours on.
		state, later hcov1.ComponentState
		summary      string
	}{
		{"nothing waits", func(*Observation) {}, faults{"Upgradeable": "SSPPaused"}, "Paused", "Paused", "Ready"},
		{"an edit is held back", func(o *Observation) { o.HeldBack = "changes to a" }, waiting, "Paused", "Paused", "Reconciling"},
		{"its spec was edited by hand", func(o *Observation) { o.Object.SetGeneration(2) }, waiting, "Paused", "Paused", "Reconciling"},
		{"its upgrade waits", func(o *Observation) { o.ExpectedVersion = "2.0" }, waiting, "Paused", "Paused", "Reconciling"},
		{"its own repairs wait", func(o *Observation) {
			o.says(available, map[string]any{"type": "Progressing", "status": "True", "reason": "Paused"})
		}, waiting, "Paused", "Paused", "Reconciling"},
		{"it is turned off", func(o *Observation) {
			o.Enabled, o.HeldBack = func(hcov1.HyperConvergedSpec) bool { return false }, "its deletion"
		}, waiting, "Paused", "Paused", "Reconciling"},
		{"its rollout hangs", func(o *Observation) { o.says(available, cond("Progressing", "True", "rolling")) },
			faults{"Progressing": "SSPProgressing", "Upgradeable": "SSPProgressing"}, "Progressing", "Degraded", "Stalled"},
		{"it is unavailable", func(o *Observation) { o.says(cond("Available", "False", "no pods")) },
			faults{"Available": "SSPNotAvailable", "Upgradeable": "SSPNotAvailable"}, "Unavailable", "Degraded", "Stalled"},
		{"it is degraded", func(o *Observation) {
			o.says(available, cond("Degraded", "True", "crashing"))
			o.Object.SetGeneration(2)
		},
			faults{"Available": "HCODegraded", "Degraded": "SSPDegraded", "Upgradeable": "HCODegraded"}, "Degraded", "Degraded", "Stalled"},
		{"it was deleted", func(o *Observation) { o.Object = nil },
			faults{"Available": "SSPNotAvailable", "Upgradeable": "SSPNotAvailable"}, "Unavailable", "Degraded", "Stalled"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := paused(tc.change)
			s.runAfter(0)
			s.assertFaults(t, tc.faults)
			line := s.Status.Components[1]
			assert.Equal(t, tc.state, line.State)
			assert.Contains(t, line.Message, "SSP is paused until 2001-09-10T01:46:40Z (a test)")
			assert.True(t, line.PausedUntil.Time.Equal(s.Pauses[0].Until))
			assert.Equal(t, "SSP is paused until 2001-09-10T01:46:40Z (a test)", s.condition("Paused").Message)

			s.runAfter(2 * time.Hour)
			assert.Equal(t, tc.later, s.Status.Components[1].State)
			assert.EqualValues(t, "True", s.condition(tc.summary).Status)
			assert.Equal(t, tc.later == "Paused", Ready(s.HyperConverged, nil, limits, s.Now) == nil, "a pause alone leaves the operator ready")
		})
	}
}

func TestAPauseHasTakenHoldOnlyOnceTheComponentSaysSo(t *testing.T) {
	s := paused(func(*Observation) {})
	s.ssp.says(available)
	s.runAfter(0)
	assert.Nil(t, s.Status.Components[1].PausedUntil)
}

func TestAnUpgradeEndsAfterThePause(t *testing.T) {
	s := paused(func(*Observation) {})
	s.runAfter(0)
	assert.Equal(t, "Paused", s.condition("Ready").Reason)

	s.OperatorVersion = "2.0"
	s.runAfter(0)
	assert.Equal(t, "1.0", s.Status.Versions[0].Version)
	assert.Contains(t, s.condition("Progressing").Message, "SSP is paused until")

	s.Pauses, *s.ssp = nil, healthy("SSP")
	s.runAfter(0)
	assert.Equal(t, "2.0", s.Status.Versions[0].Version)
	assert.Nil(t, meta.FindStatusCondition(s.Status.Conditions, "Paused"))
}
