package stack

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
)

func TestSilentAfterRedeploy(t *testing.T) {
	t.Parallel()

	t.Run("ten times with no pause", func(t *testing.T) {
		s := installed(t)
		for round := range 10 {
			if round == 5 {
				s.Delete(the.GoldenNamespace())
			}
			s.Delete(the.HyperConverged())
			s.WaitGone(the.HyperConverged())
			s.install()
			s.Get(the.DataSource("fedora"))
		}
		s.assertQuiet()
	})

	t.Run("while the CDI CRDs are still terminating", func(t *testing.T) {
		s := installed(t, harness.With(harness.HCO, harness.Args("--deletion-timeout=1s")))
		straggler := s.CreateYAML(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataSource, metadata: {name: slow, namespace: ` + s.Namespace() + `}, spec: {source: {}}}`)[0]
		release := s.hold(straggler)
		s.Delete(straggler)
		s.annotate(the.HyperConverged(), hcov1.AnnotationOnDeletionTimeout, hcov1.OnDeletionTimeoutOrphan)
		s.Delete(the.HyperConverged())
		s.WaitGone(the.HyperConverged())

		s.Create(the.HyperConverged())
		s.waitUntil(is(available, no), is(progressing, yes, "CDI is being deleted", cdiv1.DataSourceCRDName))
		release()
		s.waitHealthy()
		s.assertQuiet()
	})

	t.Run("a silent SSP is Degraded at the deadline", func(t *testing.T) {
		const deadline = 4 * time.Second
		s := newStack(t, harness.Stopped(harness.SSP), harness.With(harness.HCO, harness.Args("--component-deadline="+deadline.String())))
		assertDegradedOnTime := func(cause string) {
			t.Helper()
			hc := s.waitUntil(is(available, no, cause), is(degraded, yes, "SSPDegraded", cause), componentIs("SSP", hcov1.ComponentDegraded))
			since := func(conditionType string) time.Time {
				return meta.FindStatusCondition(hc.Status.Conditions, conditionType).LastTransitionTime.Time
			}
			assert.GreaterOrEqual(t, since(degraded).Sub(since(progressing)), deadline)
			s.waitUnready(cause)
			s.waitDiagnosed(cause, "ssp-operator is not running")
			s.Start(harness.SSP)
			s.waitHealthy()
			s.WaitReady(harness.HCO)
		}

		s.Create(the.HyperConverged())
		assertDegradedOnTime("SSP has no conditions")

		s.Stop(harness.SSP)
		s.Patch(the.HyperConverged(), `{spec: {commonTemplatesNamespace: elsewhere}}`)
		s.waitUntil(is(available, yes), is(progressing, yes))
		stale := the.SSP()
		s.Get(stale)
		require.True(t, conditions.IsTrue(stale.Status.Conditions, conditions.Available), "the old status still says Available")
		assertDegradedOnTime("SSP has not reported on its current spec")
	})
}
