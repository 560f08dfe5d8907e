package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
)

const (
	yes = metav1.ConditionTrue
	no  = metav1.ConditionFalse

	available   = hcov1.ConditionAvailable
	progressing = hcov1.ConditionProgressing
	degraded    = hcov1.ConditionDegraded
	complete    = hcov1.ConditionReconcileComplete
	upgradeable = hcov1.ConditionUpgradeable
	contested   = conditions.OwnershipContested
)

// stack is a cluster, with the steps that most tests of the whole stack take.
type stack struct {
	*harness.Cluster
	t *testing.T
}

func newStack(t *testing.T, options ...harness.Option) stack {
	t.Helper()
	return stack{Cluster: harness.New(t, options...), t: t}
}

// installed returns a stack whose HyperConverged is healthy.
func installed(t *testing.T, options ...harness.Option) stack {
	t.Helper()
	s := newStack(t, options...)
	s.install()
	return s
}

func (s stack) install() {
	s.t.Helper()
	s.Create(the.HyperConverged())
	s.waitHealthy()
}

func (s stack) uninstall() {
	s.t.Helper()
	s.Delete(the.HyperConverged())
	s.AssertNothingLeft()
}

// edit patches the HyperConverged, and waits until the stack is healthy with the new spec.
func (s stack) edit(patch string) {
	s.t.Helper()
	s.Patch(the.HyperConverged(), patch)
	s.waitHealthy()
}

func (s stack) annotate(obj client.Object, key, value string) {
	s.t.Helper()
	s.Patch(obj, `{"metadata": {"annotations": {"`+key+`": "`+value+`"}}}`)
}

// expectation is something that the HyperConverged should say.
type expectation func(assert.TestingT, *hcov1.HyperConverged)

// is expects a condition about the current generation, whose reason or message holds each fragment.
func is(conditionType string, status metav1.ConditionStatus, fragments ...string) expectation {
	return func(t assert.TestingT, hc *hcov1.HyperConverged) {
		c := meta.FindStatusCondition(hc.Status.Conditions, conditionType)
		if !assert.NotNil(t, c, "no condition %s", conditionType) {
			return
		}
		assert.Equal(t, status, c.Status, "%s: %s", c.Type, c.Message)
		assert.Equal(t, hc.Generation, c.ObservedGeneration, "the generation of %s", c.Type)
		for _, fragment := range fragments {
			assert.Contains(t, c.Reason+": "+c.Message, fragment, c.Type)
		}
	}
}

func componentIs(name string, state hcov1.ComponentState) expectation {
	return func(t assert.TestingT, hc *hcov1.HyperConverged) {
		states := map[string]hcov1.ComponentState{}
		for _, c := range hc.Status.Components {
			states[c.Name] = c.State
		}
		assert.Equal(t, state, states[name], "the state of %s", name)
	}
}

func (s stack) waitUntil(expectations ...expectation) *hcov1.HyperConverged {
	s.t.Helper()
	return harness.WaitFor(s.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		for _, expect := range expectations {
			expect(t, hc)
		}
	})
}

// waitHealthy also requires the status to be about the components that exist now.
func (s stack) waitHealthy() *hcov1.HyperConverged {
	s.t.Helper()
	return s.waitUntil(is(available, yes), is(progressing, no), is(degraded, no), is(complete, yes), is(upgradeable, yes),
		func(t assert.TestingT, hc *hcov1.HyperConverged) {
			for _, ref := range hc.Status.RelatedObjects {
				obj := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind}}
				assert.NoError(t, s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, obj))
				assert.Equal(t, ref.UID, obj.UID)
				assert.Nil(t, obj.DeletionTimestamp)
			}
		})
}

func (s stack) waitUnready(fragment string) {
	s.t.Helper()
	s.Eventually(func(t *assert.CollectT) {
		ready, reason := s.Ready(harness.HCO)
		assert.False(t, ready)
		assert.Contains(t, reason, fragment)
	})
}

// waitDiagnosed waits until 'kubectl hco status' calls the stack unhealthy, and says each fragment.
func (s stack) waitDiagnosed(fragments ...string) {
	s.t.Helper()
	s.Eventually(func(t *assert.CollectT) {
		status := s.PluginCommand("status")
		output, _ := status.CombinedOutput()
		assert.Equal(t, 1, status.ProcessState.ExitCode())
		for _, fragment := range fragments {
			assert.Contains(t, string(output), fragment)
		}
	})
}

func (s stack) waitEvent(reason, fragment string) {
	s.t.Helper()
	s.Eventually(func(t *assert.CollectT) {
		var events eventsv1.EventList
		require.NoError(t, s.Client.List(s.t.Context(), &events, client.InNamespace(harness.OperatorNamespace), client.MatchingFields{"reason": reason}))
		var notes string
		for _, e := range events.Items {
			notes += e.Note + "\n"
		}
		assert.Contains(t, notes, fragment)
	})
}

// assertQuiet provokes a pass in every operator, and expects no write.
func (s stack) assertQuiet() {
	s.t.Helper()
	s.AssertQuiet(the.HyperConverged(), the.SSP(), the.CDI(), the.DataSource("fedora"), the.Cron("fedora-image-cron"))
}
