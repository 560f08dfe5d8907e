package pass

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/timing"
)

const firstRetry = 100 * time.Millisecond

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// ControllerOptions returns the retry policy of every controller.
func ControllerOptions(timings timing.Timings) controller.Options {
	return controller.Options{
		RateLimiter:           workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](firstRetry, timings.MaxRetry),
		ReconciliationTimeout: timings.PassTimeout,
	}
}

// Requeue collects the reasons for another pass.
type Requeue struct {
	after time.Duration
	errs  []error
}

// After asks for a pass within d. Zero asks for none.
func (r *Requeue) After(d time.Duration) {
	if d > 0 && (r.after == 0 || d < r.after) {
		r.after = d
	}
}

// OnError asks for a pass with back-off if err is not nil. A conflict only means that someone else was
// quicker, so it is retried without being logged as a failure.
func (r *Requeue) OnError(err error) {
	if onlyConflicts(err) {
		r.After(firstRetry)
	} else if err != nil {
		r.errs = append(r.errs, err)
	}
}

// Merge adds the reasons that another has collected.
func (r *Requeue) Merge(other Requeue) {
	r.After(other.after)
	r.errs = append(r.errs, other.errs...)
}

// onlyConflicts looks at each of several joined errors, where IsConflict would stop at the first.
func onlyConflicts(err error) bool {
	var joined interface{ Unwrap() []error }
	if errors.As(err, &joined) {
		return !slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return !onlyConflicts(err) })
	}
	return apierrors.IsConflict(err)
}

// Result returns what Reconcile should return.
func (r *Requeue) Result() (reconcile.Result, error) {
	if len(r.errs) > 0 {
		return reconcile.Result{}, errors.Join(r.errs...)
	}
	return reconcile.Result{RequeueAfter: r.after}, nil
}

// EnqueueSelf handles events of a controller's own resource. A change of status alone goes through the
// back-off. Otherwise an error whose text differs on each attempt would be stored, wake the controller,
// and be attempted again without a pause.
func EnqueueSelf() handler.EventHandler { return &enqueueSelf{} }

type enqueueSelf struct {
	handler.EnqueueRequestForObject
}

func (h *enqueueSelf) Update(ctx context.Context, e event.UpdateEvent, q queue) {
	if onlyStatusChanged(e.ObjectOld, e.ObjectNew) {
		q.AddRateLimited(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(e.ObjectNew)})
		return
	}
	h.EnqueueRequestForObject.Update(ctx, e, q)
}

// BeyondStatus passes every event but a change of status alone.
var BeyondStatus = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return !onlyStatusChanged(e.ObjectOld, e.ObjectNew) }}

func onlyStatusChanged(before, after client.Object) bool {
	return before.GetUID() == after.GetUID() &&
		sameSpec(before, after) &&
		before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp()) &&
		maps.Equal(before.GetLabels(), after.GetLabels()) &&
		maps.Equal(before.GetAnnotations(), after.GetAnnotations()) &&
		slices.Equal(before.GetFinalizers(), after.GetFinalizers())
}

// sameSpec looks past the generation, which a status raises too where it is no subresource.
func sameSpec(before, after client.Object) bool {
	if before.GetGeneration() == after.GetGeneration() {
		return true
	}
	a, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(before)
	b, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(after)
	return a["spec"] != nil && reflect.DeepEqual(a["spec"], b["spec"])
}
