// Package crons follows the DataImportCrons of the golden images, for the status alone.
package crons

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/timing"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=dataimportcrons,verbs=list;watch

const (
	// delayPerCron lengthens the delay of a report for very many crons, since each pass renders them all.
	delayPerCron = 10 * time.Millisecond
	// patience is how long the status waits for the first list. Its arrival starts another pass.
	patience = 2 * time.Second
)

// Kind is that of the crons.
var Kind = kube.NewKind(cdiv1.GroupVersion, "DataImportCron")

// Watch holds the verdict on each cron that SSP owns.
type Watch struct {
	cache    *cache.Cache
	verdicts cache.Summaries[health.CronState]
	timings  timing.Timings

	mu   sync.Mutex
	last *health.Crons
	// due is when the changes since last are to be reported.
	due time.Time
}

// NewWatch returns one that runs once its Source does.
func NewWatch(c *cache.Cache, timings timing.Timings) *Watch {
	scope := cache.Scope{Kind: Kind, Optional: true, Labels: ownership.Selector(sspv1.Owner.Operator).String()}
	return &Watch{cache: c, verdicts: cache.Summarize(c, scope, judge), timings: timings}
}

func judge(cron *cache.Object) health.CronState { return Judge(cron.Unstructured()) }

// Judge returns the verdict on a stored cron. What cannot be decoded of it counts as not reported.
func Judge(stored *unstructured.Unstructured) health.CronState {
	cron, _ := decode.Resource[cdiv1.DataImportCron](stored)
	return health.JudgeCron(cron)
}

// Source enqueues the request when what Describe returns may have changed.
func (w *Watch) Source(request reconcile.Request) source.Source {
	return w.cache.Source(w.verdicts.Scope, func(_ cache.Change, queue cache.Queue) { queue.AddAfter(request, w.noteChange()) })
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
	last, wait := w.last, time.Until(w.due)
	w.mu.Unlock()
	if wait > 0 && last != nil {
		return last, wait
	}
	crons = w.read(ctx, last != nil && last.Unreadable)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.last = crons
	return crons, 0
}

// read cannot fail, and a list that hangs delays it only once.
func (w *Watch) read(ctx context.Context, failedBefore bool) *health.Crons {
	if !w.cache.IsServed(Kind) {
		return &health.Crons{}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if failedBefore {
		cancel()
	}
	states, err := w.verdicts.All(ctx)
	if err != nil && !failedBefore {
		log.FromContext(ctx).Error(err, "Cannot report on the golden images")
	}
	return &health.Crons{States: states, Unreadable: err != nil}
}
