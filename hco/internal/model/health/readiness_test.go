package health

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
)

var allowUpgrade = map[string]string{hcov1.AnnotationAllowUpgrade: "true"}

func TestOnlyALastingFaultFailsReadiness(t *testing.T) {
	refused := failing("refused")
	for _, tc := range []struct {
		name  string
		fault func(*stack)
		limit time.Duration
		want  string
	}{
		{"a failed write", func(s *stack) { s.ssp.Findings = refused; s.runAfter(0) }, limits.FailureGrace,
			"ReconcileComplete has been False for more than 15s: SSP is not reconciled: refused"},
		{"an unavailable component", func(s *stack) { s.ssp.says(cond("Available", "False", "no pods")); s.runAfter(0) }, limits.ComponentDeadline,
			"SSP has not been healthy for more than 5m0s: SSP is not available: no pods"},
		{"a rollout", func(s *stack) {
			s.ssp.says(cond("Available", "False", ""), cond("Progressing", "True", ""))
			s.runAfter(0)
		}, limits.RolloutDeadline,
			"SSP has not been healthy for more than 1h0m0s: SSP is progressing; SSP is not available"},
		{"a degraded component", func(s *stack) { s.ssp.says(available, cond("Degraded", "True", "crashing")); s.runAfter(0) }, limits.ComponentDeadline,
			"Degraded has been True for more than 5m0s: SSP is degraded: crashing"},
		{"a status that never came", func(*stack) {}, limits.FailureGrace, "the HyperConverged has had no status for more than 15s"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newStack()
			tc.fault(s)
			late := epoch.Add(tc.limit + time.Second)
			assert.NoError(t, Ready(s.HyperConverged, nil, limits, epoch.Add(tc.limit)))
			assert.EqualError(t, Ready(s.HyperConverged, nil, limits, late), tc.want)

			deleted, allowed := s.DeepCopy(), s.DeepCopy()
			deleted.DeletionTimestamp, allowed.Annotations = new(metav1.NewTime(late)), allowUpgrade
			assert.NoError(t, Ready(deleted, nil, limits, late), "during deletion")
			assert.NoError(t, Ready(allowed, nil, limits, late), "with the way out")

			*s.ssp = healthy("SSP")
			s.runAfter(tc.limit + time.Second)
			assert.NoError(t, Ready(s.HyperConverged, nil, limits, late), "as soon as the fault ends")
		})
	}
}

func TestUpgradeable(t *testing.T) {
	told := func(hc *hcov1.HyperConverged) string {
		return string(Upgradeable(hc).Status) + " " + Upgradeable(hc).Reason
	}
	assert.Equal(t, "True Upgradeable", told(nil))

	s := newStack()
	assert.Equal(t, "False Init", told(s.HyperConverged))
	s.runAfter(0)
	assert.Equal(t, "True ReconcileCompleted", told(s.HyperConverged))
	s.ssp.says()
	s.runAfter(0)
	assert.Equal(t, "False SSPConditions", told(s.HyperConverged))
	assert.Equal(t, s.condition("Upgradeable").Message, Upgradeable(s.HyperConverged).Message)

	s.Annotations = allowUpgrade
	s.runAfter(0)
	assert.Equal(t, "True UpgradeAllowed", told(s.HyperConverged))
	assert.Equal(t, metav1.ConditionFalse, s.condition("Upgradeable").Status, "the status stays honest")
}

func TestAStatusThatCannotBeStoredFailsReadiness(t *testing.T) {
	s, refused := newStack(), errors.New("refused")
	s.runAfter(0)
	assert.Equal(t, refused, Ready(s.HyperConverged, refused, limits, epoch))
}

func TestANewOperatorIsNotReadyBeforeItHasReported(t *testing.T) {
	s, started := newStack(), epoch.Add(time.Minute)
	starting := func(version string, uptime time.Duration) error {
		return Starting(s.HyperConverged, version, nil, started, limits, started.Add(uptime))
	}
	assert.EqualError(t, starting("1.0", 0), "the HyperConverged has no status yet")
	assert.NoError(t, Starting(s.HyperConverged, "1.0", nil, epoch.Add(-time.Second), limits, epoch), "an operator that was ready stays so")
	s.runAfter(0)
	assert.NoError(t, starting("1.0", 0), "a restart is no upgrade")
	assert.EqualError(t, starting("2.0", 0), "the status is still that of version 1.0")
	assert.ErrorContains(t, Starting(s.HyperConverged, "1.0", component.Versions{"SSP": "2.0"}, started, limits, started), "SSP is not at version 2.0 yet")
	assert.NoError(t, starting("2.0", limits.FailureGrace), "a standby does not wait for ever")

	s.OperatorVersion, s.ssp.ExpectedVersion = "2.0", "2.0"
	s.runAfter(0)
	assert.NoError(t, starting("2.0", 0), "the status says that the upgrade is under way")
}
