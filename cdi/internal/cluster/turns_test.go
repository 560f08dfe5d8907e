package cluster

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func request(namespace, name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}}
}

// served is a queue whose workers hold each request until the test is done with it.
type served struct {
	*turns
	t     *testing.T
	begun chan reconcile.Request
}

func withQueue(t *testing.T, test func(*testing.T, served)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		backOff := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Second, time.Minute)
		q := served{newTurns("", backOff).(*turns), t, make(chan reconcile.Request, workers)}
		defer q.ShutDown()
		go func() {
			for req, _, shutdown := q.GetWithPriority(); !shutdown; req, _, shutdown = q.GetWithPriority() {
				q.begun <- req
			}
		}()
		test(t, q)
	})
}

// expect asserts that just these passes have begun since the last call.
func (q served) expect(want ...reconcile.Request) {
	q.t.Helper()
	synctest.Wait()
	var got []reconcile.Request
	for len(q.begun) > 0 {
		got = append(got, <-q.begun)
	}
	require.Equal(q.t, want, got)
}

func TestNamespacesAreServedSideBySideAndTheirObjectsInTurn(t *testing.T) {
	withQueue(t, func(t *testing.T, q served) {
		a, b, c, other := request("slow", "a"), request("slow", "b"), request("slow", "c"), request("other", "a")
		q.AddWithOpts(priorityqueue.AddOpts{}, a, b, c, other)
		q.expect(a, other)
		q.Add(b)
		q.Done(other)
		q.expect()
		q.Done(a)
		q.expect(b)
		q.Done(b)
		q.expect(c)
		q.Done(c)
		q.expect()
		assert.Empty(t, q.busy)
		assert.Empty(t, q.lines)
	})
}

func TestRetriesWaitForWhatIsNewAndKeepTheirBackOff(t *testing.T) {
	withQueue(t, func(t *testing.T, q served) {
		running, failing, edited, fresh := request("a", "running"), request("a", "failing"), request("a", "edited"), request("a", "fresh")
		q.Add(running)
		q.expect(running)
		q.AddWithOpts(priorityqueue.AddOpts{RateLimited: true, Priority: new(handler.LowPriority)}, failing, edited)
		time.Sleep(time.Second)
		q.expect()
		q.AddWithOpts(priorityqueue.AddOpts{}, fresh, edited)
		q.expect()

		for _, next := range []reconcile.Request{fresh, edited, failing} {
			q.Done(running)
			q.expect(next)
			running = next
		}
		assert.Equal(t, 1, q.NumRequeues(failing))
	})
}
