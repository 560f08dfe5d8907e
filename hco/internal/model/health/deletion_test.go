package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/workloads"
)

// blockedStack returns a stack whose uninstall has been blocked for a day.
func blockedStack() *stack {
	s := newStack()
	s.DeletionTimestamp = new(metav1.NewTime(epoch))
	s.Blocker = Blocked(workloads.Found{"VirtualMachine ns/vm"}.Advice())
	s.runAfter(0)
	s.runAfter(24 * time.Hour)
	return s
}

func (s *stack) deleteAfter(d time.Duration) Deletion {
	s.Now, s.Blocker = s.Now.Add(d), finding.Finding{}
	deletion := Deleting(s.Pass)
	s.Status = deletion.Status
	return deletion
}

func (s *stack) allowOrphans() {
	s.Annotations = map[string]string{hcov1.AnnotationOnDeletionTimeout: "Orphan"}
}

func TestABlockedUninstallStaysAvailableAndNamesTheWaysOut(t *testing.T) {
	s := blockedStack()
	s.assertFaults(t, faults{"ReconcileComplete": "UninstallBlocked", "Progressing": "UninstallBlocked", "Upgradeable": "UninstallBlocked"})
	assert.Equal(t, "nothing has been deleted: workloads exist: VirtualMachine ns/vm; delete them, or set spec.uninstallStrategy to RemoveWorkloads; "+
		"to call the uninstall off, annotate the HyperConverged hco.kubevirt.io/abandon-uninstall=true", s.condition("Progressing").Message)
}

func TestTheFinalizerGoesOnlyWhenNothingIsLeft(t *testing.T) {
	for _, tc := range []struct {
		name    string
		change  func(*Observation)
		line    string
		release bool
	}{
		{"gone", func(o *Observation) { o.Object = nil }, "Deleted: ", true},
		{"a missing kind counts as gone", func(o *Observation) { o.Object, o.Served = nil, false }, "Deleted: ", true},
		{"never installed", func(o *Observation) { o.Object, o.Served, o.Required = nil, false, false }, "NotInstalled: ", true},
		{"terminating, in its own words", func(o *Observation) { o.terminatesAt(epoch); o.says(cond("Degraded", "True", "volumes remain")) },
			"Deleting: SSP is being deleted, held by the finalizers test/hold (volumes remain)", false},
		{"left under a terminating CRD", func(o *Observation) { o.Served = false }, "Deleting: SSP is being deleted", false},
		{"a failed read proves nothing", func(o *Observation) { o.Object, o.Findings = nil, failing("timeout") }, "Deleting: SSP could not be deleted: timeout", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := blockedStack()
			s.cdi.Object = nil
			tc.change(s.ssp)
			d := s.deleteAfter(0)
			assert.Equal(t, tc.release, d.Release)
			assert.Equal(t, tc.line, string(d.Status.Components[1].State)+": "+d.Status.Components[1].Message)
			assert.Equal(t, s.ssp.Findings != nil, s.condition("ReconcileComplete").Status == "False")
		})
	}
}

func TestAStuckComponentTimesOutFromItsOwnDeletion(t *testing.T) {
	s := blockedStack()
	s.cdi.Object = nil
	s.ssp.terminatesAt(s.Now)
	first := s.deleteAfter(0)
	assert.Equal(t, limits.DeletionTimeout+time.Second, first.Recheck)
	s.assertFaults(t, faults{"Available": "Deleting", "Progressing": "Deleting", "Upgradeable": "Deleting"})
	assert.Equal(t, first.Status, s.deleteAfter(limits.DeletionTimeout).Status, "time alone changes nothing")

	d := s.deleteAfter(time.Second)
	s.assertFaults(t, faults{"Available": "Deleting", "Progressing": "Deleting", "Upgradeable": "Deleting", "Degraded": "DeletionTimedOut"})
	assert.Equal(t, "after 2m0s, SSP is being deleted, held by the finalizers test/hold; "+
		"to stop waiting, annotate the HyperConverged hco.kubevirt.io/on-deletion-timeout=Orphan", s.condition("Degraded").Message)
	assert.False(t, d.Release, "it keeps waiting")
	assert.Zero(t, d.Recheck)
}

func TestOrphanLetsGoOnceEveryComponentHasTimedOut(t *testing.T) {
	s := blockedStack()
	s.allowOrphans()
	s.ssp.terminatesAt(s.Now)
	s.cdi.terminatesAt(s.Now.Add(time.Minute))
	d := s.deleteAfter(limits.DeletionTimeout + time.Second)
	assert.False(t, d.Release)
	assert.Equal(t, time.Minute, d.Recheck)

	d = s.deleteAfter(d.Recheck)
	assert.True(t, d.Release)
	assert.Equal(t, []string{"CDI is being deleted, held by the finalizers test/hold", "SSP is being deleted, held by the finalizers test/hold"}, d.Orphans)
}

func TestTimeSpentBlockedDoesNotCountTowardsTheTimeout(t *testing.T) {
	s := blockedStack()
	s.allowOrphans()
	s.cdi.Object, s.ssp.Findings = nil, failing("a passing fault")
	assert.False(t, s.deleteAfter(0).Release, "one failed request orphans nothing")
	assert.False(t, s.deleteAfter(limits.DeletionTimeout).Release)
	assert.Equal(t, metav1.ConditionFalse, s.condition("Degraded").Status)
	assert.True(t, s.deleteAfter(time.Second).Release)
}

func TestAnOutageBeforeTheUninstallDoesNotCountTowardsTheTimeout(t *testing.T) {
	s := newStack()
	s.ssp.Findings = failing("refused")
	s.ssp.says()
	s.runAfter(0)
	s.DeletionTimestamp = new(metav1.NewTime(epoch.Add(time.Hour)))
	assert.Equal(t, limits.DeletionTimeout+time.Second, s.deleteAfter(time.Hour).Recheck)
}
