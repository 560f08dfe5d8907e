package pass

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/timing"
)

func TestRequeue(t *testing.T) {
	conflict := fmt.Errorf("update: %w", apierrors.NewConflict(schema.GroupResource{}, "w", errors.New("changed")))
	first, second := errors.New("first"), errors.New("second")
	for _, tc := range []struct {
		name     string
		waits    []time.Duration
		errs     []error
		after    time.Duration
		failures []error
	}{
		{name: "no reason, no pass", waits: []time.Duration{0, -time.Second}, errs: []error{nil}},
		{name: "the nearest wait wins", waits: []time.Duration{time.Minute, time.Second, 0, time.Hour}, after: time.Second},
		{name: "a conflict is retried soon, and is no failure", waits: []time.Duration{time.Hour}, errs: []error{conflict}, after: firstRetry},
		{name: "every failure is returned, for the back-off", waits: []time.Duration{time.Hour}, errs: []error{first, conflict, second}, failures: []error{first, second}},
		{name: "a conflict hides no failure that is joined to it", errs: []error{fmt.Errorf("both: %w", errors.Join(conflict, first))}, failures: []error{first}},
		{name: "joined conflicts are still no failure", errs: []error{errors.Join(conflict, conflict)}, after: firstRetry},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var r Requeue
			for _, wait := range tc.waits {
				r.After(wait)
			}
			for _, err := range tc.errs {
				r.OnError(err)
			}
			result, err := r.Result()
			assert.Equal(t, reconcile.Result{RequeueAfter: tc.after}, result)
			assert.Equal(t, len(tc.failures) > 0, err != nil)
			for _, failure := range tc.failures {
				assert.ErrorIs(t, err, failure)
			}
		})
	}
}

func TestBackOffIsCappedAtFiveSeconds(t *testing.T) {
	limiter := ControllerOptions(timing.Default()).RateLimiter
	assert.Equal(t, 100*time.Millisecond, limiter.When(reconcile.Request{}))
	for range 100 {
		limiter.When(reconcile.Request{})
	}
	assert.Equal(t, 5*time.Second, limiter.When(reconcile.Request{}))
}
