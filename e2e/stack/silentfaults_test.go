package stack

import (
	"context"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/timing"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestRequestsThatKeepFailingShow(t *testing.T) {
	s := newStack(t, harness.With(harness.HCO, harness.Args(shortGrace)))
	box := s.Sandbox("it serves webhooks on loopback")

	s.run("a lasting conflict", func(t *testing.T, s stack) {
		conflict := func(context.Context) metav1.Status {
			return metav1.Status{Code: http.StatusConflict, Reason: metav1.StatusReasonConflict, Message: "a lasting conflict"}
		}
		remove := box.Webhook(rule("cdi.kubevirt.io", "cdis", "UPDATE"), conflict, func() error {
			return s.Client.Patch(t.Context(), the.CDI(), mergePatch(`{"spec": {"priorityClass": "probe"}}`), client.DryRunAll)
		})
		mark, hc := s.Mark(), the.HyperConverged()
		s.Patch(hc, `{spec: {scratchSpaceStorageClass: fast}}`)
		s.Consistently(s.Scaled(10*time.Second), func(t require.TestingT) {
			s.Get(hc)
			pending := meta.IsStatusConditionTrue(hc.Status.Conditions, progressing) || meta.IsStatusConditionFalse(hc.Status.Conditions, complete)
			assert.True(t, pending || hc.Status.ObservedGeneration < hc.Generation, "the edit is reported as done: %+v", hc.Status.Conditions)
		})
		writes := s.WritesSince(mark)
		assert.LessOrEqual(t, len(writes), 40, "%s", writes)
		s.waitUntil(is(complete, no, "CDI", "conflict"))

		remove()
		s.waitHealthy()
		harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) {
			assert.Equal(t, "fast", cdi.Spec.Config.ScratchSpaceStorageClass)
		})
	})

	s.run("a webhook that hangs", func(t *testing.T, s stack) {
		hang := func(ctx context.Context) metav1.Status {
			<-ctx.Done()
			return metav1.Status{}
		}
		remove := box.Webhook(rule("cdi.kubevirt.io", "datasources", "CREATE"), hang, s.tryDataSource)
		require.NoError(t, s.Client.DeleteAllOf(t.Context(), &cdiv1.DataSource{}, client.InNamespace(sspv1.GoldenImagesNamespace)))
		harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) {
			condition := conditions.Find(ssp.Status.Conditions, conditions.Degraded)
			assert.Equal(t, yes, condition.Status)
			assert.Contains(t, condition.Message, harness.LoopbackWebhook)
		})
		s.waitUntil(is(degraded, yes, harness.LoopbackWebhook))

		remove()
		s.WaitExists(the.DataSource("rhel9"))
		s.waitHealthy()
	})

	s.run("HCO loses its permissions", func(t *testing.T, s stack) {
		s.Settle()
		rebind := sync.OnceFunc(s.Unbind(harness.HCO))
		t.Cleanup(rebind)
		s.Delete(the.SSP())
		s.waitUnready("")
		s.waitDiagnosed()

		rebind()
		s.waitHealthy()
		s.WaitReady(harness.HCO)
	})

	s.run("SSP loses its permissions", func(t *testing.T, s stack) {
		s.Settle()
		rebind := sync.OnceFunc(s.Unbind(harness.SSP))
		t.Cleanup(rebind)
		began := time.Now()
		s.Delete(the.DataSource("rhel9"))
		s.waitUntil(is(degraded, yes, "forbidden"))
		s.Poll("ssp-operator to fail /readyz", func() bool {
			ready, _ := s.Ready(harness.SSP)
			return !ready
		})
		assert.Less(t, time.Since(began), noticeLimit)

		rebind()
		s.WaitExists(the.DataSource("rhel9"))
		s.waitHealthy()
		s.WaitReady(harness.SSP)
	})
}

// tryDataSource offers admission a DataSource to refuse.
func (s stack) tryDataSource() error {
	return s.Client.Create(s.Context(), the.DataSource("probe"), client.DryRunAll)
}

func TestChangesOfHealthShow(t *testing.T) {
	const saved = 10 * time.Second
	silence := timing.Default().LeaseSilence - saved
	s := newStack(t, harness.With(harness.HCO, harness.Args("--timings=LeaseSilence="+silence.String())))
	box := s.Sandbox("it reads hco-operator's log, and runs an operator without a Lease")

	s.run("a Degraded episode leaves events and log lines", func(t *testing.T, s stack) {
		logLines := func() int {
			log, err := os.ReadFile(box.Replicas(harness.HCO)[0].LogPath())
			require.NoError(t, err)
			return strings.Count(string(log), "Health changed")
		}
		warnings := func() int { return s.countEvents(corev1.EventTypeWarning, "Degraded") }
		recoveries := func() int { return s.countEvents(corev1.EventTypeNormal, "Available") }
		s.Settle()
		linesBefore, warningsBefore, recoveriesBefore := logLines(), warnings(), recoveries()

		lift := s.refuse(rule("cdi.kubevirt.io", "datasources", "CREATE"), "true", "no more sources", s.tryDataSource)
		s.Delete(the.DataSource("rhel9"))
		s.waitUntil(is(degraded, yes, "no more sources"))
		s.annotate(the.HyperConverged(), "example.com/another-pass", "true") // A pass that changes nothing must add nothing.
		s.Settle()
		lift()
		s.waitHealthy()
		s.Poll("an event about the recovery", func() bool { return recoveries() > recoveriesBefore })
		s.Settle()
		assert.Equal(t, 1, warnings()-warningsBefore)
		assert.Equal(t, 1, recoveries()-recoveriesBefore)
		assert.GreaterOrEqual(t, logLines()-linesBefore, 2)
	})

	s.run("a paused SSP", func(t *testing.T, s stack) {
		s.annotate(the.SSP(), sspv1.AnnotationPaused, "true")
		t.Cleanup(func() { s.annotate(the.SSP(), sspv1.AnnotationPaused, "false") })
		s.waitUntil(componentIs("SSP", "Paused"))
	})

	for _, op := range []harness.Operator{harness.SSP, harness.CDI} {
		s.run(op.Name()+" is stopped", func(t *testing.T, s stack) {
			s.Stop(op)
			start := sync.OnceFunc(func() { s.Start(op) })
			t.Cleanup(start)
			began := time.Now()
			s.waitUntil(is(degraded, yes, op.Name()+" is not running"))
			assert.Less(t, time.Since(began), noticeLimit-saved)
			s.waitComponent(strings.ToUpper(string(op)), func(t *assert.CollectT, entry map[string]any) {
				assert.Equal(t, "OperatorNotRunning", entry["reason"])
			})
			s.AssertQuiet(the.HyperConverged())

			t.Log("Deleting its Lease changes nothing, also for an hco-operator that has never seen that.")
			s.Delete(&coordinationv1.Lease{ObjectMeta: the.OperatorObject(op.Name())})
			s.waitUntil(is(degraded, yes, op.Name()+" is not running: it has no Lease"))
			s.Restart(harness.HCO)
			s.AssertQuiet(the.HyperConverged())
			s.waitUntil(is(degraded, yes, op.Name()+" is not running: it has no Lease"))

			start()
			s.waitHealthy()
		})
	}

	s.run("an operator without a Lease is not judged", func(_ *testing.T, s stack) {
		s.Restart(harness.SSP, harness.Args("--leader-elect=false"))
		s.WaitGone(&coordinationv1.Lease{ObjectMeta: the.OperatorObject(harness.SSP.Name())})
		s.waitHealthy()
		s.Settle()
		mark := s.Mark()
		time.Sleep(25*time.Second - saved) // In this window a stopped operator would be reported, which takes a write.
		s.AssertQuietSince(mark, the.HyperConverged())
		s.waitHealthy()
	})
}

// countEvents counts the HyperConverged's events, and the repeats that were folded into a series.
func (s stack) countEvents(eventType, reason string) (count int) {
	s.t.Helper()
	var events eventsv1.EventList
	s.List(&events, client.InNamespace(harness.OperatorNamespace), client.MatchingFields{"reason": reason, "type": eventType})
	for _, event := range events.Items {
		switch {
		case event.Regarding.Kind != "HyperConverged":
		case event.Series != nil:
			count += int(event.Series.Count)
		default:
			count++
		}
	}
	return count
}
