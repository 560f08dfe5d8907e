// Package crons follows the DataImportCrons of the golden images, for the status alone.
package crons

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/timing"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=dataimportcrons,verbs=list;watch

const (
	// delayPerCron lengthens the delay of a report for very many crons, since each pass renders them all.
	delayPerCron = 10 * time.Millisecond
	// impatience is how long to wait for a cache that has failed to fill before.
	impatience = 20 * time.Millisecond
)

// Kind is that of the crons.
var Kind = kube.NewKind(cdiv1.GroupVersion, "DataImportCron")

// Watch caches the crons that SSP owns.
type Watch struct {
	kind    *crdwatch.Kind
	cache   client.Reader
	timings timing.Timings

	mu   sync.Mutex
	last *health.Crons
	// due is when the changes since last are to be reported.
	due time.Time
}

// NewWatch adds the crons to an operator's optional kinds.
func NewWatch(kinds *crdwatch.Set, timings timing.Timings) (*Watch, error) {
	kind, err := kinds.Add(crdwatch.Options{
		CRD: cdiv1.DataImportCronCRDName, Object: Kind.Empty(), Selector: ownership.Selector(sspv1.Owner.Operator), Trim: trim,
	})
	return &Watch{kind: kind, cache: kinds, timings: timings}, err
}

// Sources enqueue the request when what Describe returns may have changed.
func (w *Watch) Sources(request reconcile.Request) []source.Source {
	type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	return []source.Source{
		w.kind.Changes(func(context.Context) []reconcile.Request { return []reconcile.Request{request} }),
		w.kind.Objects(handler.Funcs{
			CreateFunc: func(_ context.Context, _ event.CreateEvent, q queue) { q.AddAfter(request, w.noteChange()) },
			DeleteFunc: func(_ context.Context, _ event.DeleteEvent, q queue) { q.AddAfter(request, w.noteChange()) },
			UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) {
				before, _ := e.ObjectOld.(*unstructured.Unstructured)
				after, _ := e.ObjectNew.(*unstructured.Unstructured)
				if judge(before) != judge(after) {
					q.AddAfter(request, w.noteChange())
				}
			},
		}),
	}
}

// noteChange returns how long the change should wait for others.
func (w *Watch) noteChange() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Until(w.due) <= 0 {
		delay := w.timings.ReportDelay
		if w.last != nil {
			delay = max(delay, time.Duration(len(w.last.States))*delayPerCron)
		}
		w.due = time.Now().Add(delay)
	}
	return time.Until(w.due)
}

// Describe sums up the crons, and says when to ask again although no event arrives. While changes are being
// gathered it repeats its last answer, or a pass with another cause would report each by itself.
func (w *Watch) Describe(ctx context.Context) (crons *health.Crons, recheck time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if wait := time.Until(w.due); wait > 0 && w.last != nil {
		return w.last, wait
	}
	w.last = w.read(ctx, w.last != nil && w.last.Unreadable)
	if w.last.Unreadable {
		return w.last, w.timings.Recheck // A cache that fills with nothing sends no event.
	}
	return w.last, 0
}

// read cannot fail, and a cache that does not fill delays it only once.
func (w *Watch) read(ctx context.Context, failedBefore bool) *health.Crons {
	if failedBefore {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, impatience)
		defer cancel()
	}
	list := Kind.EmptyList()
	err := w.cache.List(ctx, list, client.UnsafeDisableDeepCopy)

	crons := &health.Crons{States: map[types.NamespacedName]health.CronState{}, Unreadable: err != nil && !kube.IsAbsent(err)}
	if crons.Unreadable && !failedBefore {
		log.FromContext(ctx).Error(err, "Cannot report on the golden images")
	}
	for i := range list.Items {
		crons.States[client.ObjectKeyFromObject(&list.Items[i])] = judge(&list.Items[i])
	}
	return crons
}

// trim leaves a cached cron only its name and the verdict on it.
func trim(obj any) (any, error) {
	cron, isCron := obj.(*unstructured.Unstructured)
	if !isCron || cron.Object[verdictKey] != nil {
		return obj, nil
	}
	state, trimmed := health.JudgeCron(conditions.Of(cron)), Kind.Empty()
	trimmed.SetNamespace(cron.GetNamespace())
	trimmed.SetName(cron.GetName())
	trimmed.SetResourceVersion(cron.GetResourceVersion())
	trimmed.Object[verdictKey] = []any{state.Reason, state.Message}
	return trimmed, nil
}

const verdictKey = "verdict"

func judge(trimmed *unstructured.Unstructured) health.CronState {
	verdict, _, _ := unstructured.NestedStringSlice(trimmed.Object, verdictKey)
	return health.CronState{Reason: verdict[0], Message: verdict[1]}
}
