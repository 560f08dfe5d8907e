package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

// withQuota adds a healthy component that has a switch.
func (s *stack) withQuota(on bool) *Observation {
	o := healthy("AAQ")
	o.Required, o.OmitIfAbsent, o.Enabled = false, true, func(hcov1.HyperConvergedSpec) bool { return on }
	s.Components = append(s.Components, o)
	return &s.Components[len(s.Components)-1]
}

func TestAComponentWithASwitch(t *testing.T) {
	const on, off, unlisted = true, false, hcov1.ComponentState("")
	noCRD := func(_ *stack, o *Observation) { o.Served, o.Object = false, nil }
	lostCRD := func(s *stack, o *Observation) {
		noCRD(s, o)
		s.Status.RelatedObjects = []corev1.ObjectReference{{Kind: o.Kind}}
	}
	stuck := func(_ *stack, o *Observation) { o.terminatesAt(epoch.Add(-time.Hour)) }
	failed := faults{"ReconcileComplete": "ReconcileFailed", "Upgradeable": "ReconcileFailed"}
	for name, tc := range map[string]struct {
		on      bool
		arrange func(*stack, *Observation)
		state   hcov1.ComponentState
		faults  faults
	}{
		"on, with no CRD":    {on, noCRD, hcov1.ComponentNotInstalled, faults{}},
		"on, its CRD gone":   {on, lostCRD, hcov1.ComponentDegraded, faults{"Degraded": "AAQDegraded", "Available": "HCODegraded", "Upgradeable": "HCODegraded"}},
		"off, its CRD gone":  {off, lostCRD, unlisted, faults{}},
		"off, and gone":      {off, func(_ *stack, o *Observation) { o.Object = nil }, unlisted, faults{}},
		"off, and refused":   {off, func(_ *stack, o *Observation) { o.Findings = failing("no") }, hcov1.ComponentDeleting, failed},
		"off, and unread":    {off, func(_ *stack, o *Observation) { o.Object, o.Unread, o.Findings = nil, true, failing("no") }, hcov1.ComponentDegraded, failed},
		"off, and abandoned": {off, func(s *stack, o *Observation) { stuck(s, o); s.allowOrphans() }, unlisted, faults{}},
		"off, and going": {off, func(_ *stack, o *Observation) { o.terminatesAt(epoch) }, hcov1.ComponentDeleting,
			faults{"Progressing": "AAQProgressing", "Upgradeable": "AAQProgressing"}},
		"off, and stuck": {off, stuck, hcov1.ComponentDeleting,
			faults{"Progressing": "AAQProgressing", "Upgradeable": "AAQProgressing", "Degraded": "AAQDegraded", "Available": "HCODegraded"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack()
			tc.arrange(s, s.withQuota(tc.on))
			s.Components = s.Listed()
			s.runAfter(0)
			assert.Equal(t, tc.state, StoredLine(s.Status, "AAQ").State)
			s.assertFaults(t, tc.faults)
		})
	}
}

func TestTurningAComponentOffBeginsNoUninstall(t *testing.T) {
	s := newStack()
	s.withQuota(false).terminatesAt(epoch)
	s.DeletionTimestamp = new(metav1.NewTime(epoch))
	assert.False(t, UninstallHasBegun(s.Pass))
}
