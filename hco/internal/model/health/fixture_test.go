package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/finding"
)

var (
	limits = Limits{FailureGrace: 15 * time.Second, ComponentDeadline: 5 * time.Minute, RolloutDeadline: time.Hour, DeletionTimeout: 2 * time.Minute}
	epoch  = time.Unix(1e9, 0)
)

// stack is a HyperConverged through time. Each pass sees the status that the last one left.
type stack struct {
	Pass
	cdi, ssp *Observation
}

// newStack returns a stack whose components are healthy, and that has no status yet.
func newStack() *stack {
	hc := &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Generation: 1, CreationTimestamp: metav1.NewTime(epoch)}}
	s := &stack{Pass: Pass{
		Input:      settings.Input{HyperConverged: hc, OperatorVersion: "1.0"},
		Components: []Observation{healthy("CDI"), healthy("SSP")}, Limits: limits, Now: epoch,
	}}
	s.cdi, s.ssp = &s.Components[0], &s.Components[1]
	return s
}

func healthy(kind string) Observation {
	c := component.Component{
		GroupVersionKind: schema.GroupVersionKind{Group: "test", Version: "v1", Kind: kind}, CRD: kind + ".test",
		Required: true, ReportsGeneration: kind == "SSP", VersionField: "observedVersion",
	}
	o := Observation{Component: c, Served: true, Object: c.Empty()}
	o.Object.SetName("ours")
	o.Object.SetGeneration(1)
	o.says(available)
	return o
}

var available = cond("Available", "True", "")

func cond(conditionType, status, message string) any {
	return map[string]any{"type": conditionType, "status": status, "message": message}
}

// says has the component report on its current generation, at version 1.0.
func (o *Observation) says(conditions ...any) {
	o.Object.Object["status"] = map[string]any{"observedGeneration": o.Object.GetGeneration(), "observedVersion": "1.0", "conditions": conditions}
}

func (o *Observation) terminatesAt(when time.Time) {
	o.Object.SetDeletionTimestamp(new(metav1.NewTime(when)))
	o.Object.SetFinalizers([]string{"test/hold"})
}

// runAfter lets time go by and makes a pass. It returns the wait that the pass asks for.
func (s *stack) runAfter(d time.Duration) (recheck time.Duration) {
	s.Now = s.Now.Add(d)
	s.Status, recheck = Running(s.Pass)
	return recheck
}

func (s *stack) condition(conditionType string) metav1.Condition {
	return *meta.FindStatusCondition(s.Status.Conditions, conditionType)
}

// faults maps each condition that is not at its healthy value to its reason.
type faults map[string]string

func (s *stack) assertFaults(t *testing.T, want faults) {
	t.Helper()
	got := faults{}
	for conditionType, good := range map[string]metav1.ConditionStatus{
		"ReconcileComplete": "True", "Available": "True", "Progressing": "False", "Degraded": "False", "Upgradeable": "True", "OwnershipContested": "False",
	} {
		c := s.condition(conditionType)
		assert.Contains(t, []metav1.ConditionStatus{"True", "False"}, c.Status, "no condition is Unknown")
		assert.NotEmpty(t, c.Reason)
		if c.Status != good {
			got[conditionType] = c.Reason
		}
	}
	assert.Equal(t, want, got)
}

func failing(cause string) finding.List {
	return finding.List{finding.New(finding.RequestFailed, "%s", cause)}
}
