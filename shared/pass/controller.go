package pass

import (
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/timing"
)

const firstRetry = 100 * time.Millisecond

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

// EnqueueSelf handles the changes of a controller's own resources. A change of status alone goes through the
// back-off. Otherwise an error whose text differs on each attempt would be stored, wake the controller,
// and be attempted again without a pause.
func EnqueueSelf(change cache.Change, queue cache.Queue) {
	request := reconcile.Request{NamespacedName: change.Key}
	switch {
	case change.Key.Name == "": // Each resource that has changed meanwhile has been announced.
	case BeyondStatus(change):
		queue.Add(request)
	default:
		queue.AddRateLimited(request)
	}
}

// BeyondStatus is true of every change but that of a status alone.
func BeyondStatus(change cache.Change) bool {
	if change.Before == nil || change.After == nil {
		return true
	}
	before, after := change.Before.Metadata(), change.After.Metadata()
	if before.Generation == after.Generation {
		return !kube.OnlyStatusChanged(before, after)
	}
	return !kube.OnlyStatusChanged(change.Before.Unstructured(), change.After.Unstructured())
}
