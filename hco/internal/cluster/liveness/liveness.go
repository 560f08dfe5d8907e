// Package liveness tells from its Lease whether a component's operator is at work. A dead operator leaves
// its last status behind, so nothing else would tell.
package liveness

import (
	"context"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/watch"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=ssp-operator;cdi-operator,verbs=get;list;watch,namespace=kubevirt-hyperconverged

// Watch follows one operator's Lease. A renewal starts no pass, and costs no request.
type Watch struct {
	live, cached client.Reader
	key          client.ObjectKey
	renewals     watch.Uncached
	// silence is how long the Lease may go without a renewal.
	silence time.Duration

	mu sync.Mutex
	// renewing is set from a renewal until the silence, by our own clock, so that another node's cannot mislead.
	renewing, silent bool
	// faulty is set while the Lease names a trouble, or the last check has found fault.
	faulty bool
	// hadLease is set once one has been seen, and needsNoLease once the operator has shown that it is at work without.
	hadLease, needsNoLease bool
	// lastStatus is the component's from when the Lease was first missed.
	lastStatus any
}

// NewWatch returns a watch on the Lease of the named operator. Its Deployment is read from cached.
func NewWatch(mgr ctrl.Manager, cached client.Reader, key client.ObjectKey, silence time.Duration) (*Watch, error) {
	renewals, err := watch.New(mgr, kube.Lease.Resource(), "metadata.name="+key.Name)
	return &Watch{live: mgr.GetClient(), cached: cached, key: key, renewals: renewals.In(key.Namespace), silence: silence}, err
}

// Source enqueues the request when Check may have something new to say.
func (w *Watch) Source(request reconcile.Request) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		timer := time.AfterFunc(w.silence, func() {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.renewing, w.silent = false, true
			queue.Add(request)
		})
		go w.renewals.Listen(ctx, func(lease *metav1.PartialObjectMetadata) {
			switch {
			case lease == nil:
			case kube.Deleting(lease):
				w.noteDeletion(lease)
				queue.Add(request)
			default:
				timer.Reset(w.silence)
				if w.noteRenewal(lease) {
					queue.Add(request)
				}
			}
		})
		return nil
	})
}

// noteRenewal reports whether a fault has begun or ended.
func (w *Watch) noteRenewal(lease metav1.Object) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	was := w.faulty
	w.noteLease()
	w.renewing, w.silent, w.faulty = true, false, lease.GetAnnotations()[kube.TroubleAnnotation] != ""
	return w.faulty != was
}

func (w *Watch) noteLease() { w.hadLease, w.needsNoLease, w.lastStatus = true, false, nil }

// noteDeletion leaves the silence running, since a deletion is no sign of life.
func (w *Watch) noteDeletion(lease metav1.Object) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.hadLease, w.needsNoLease = true, lease.GetAnnotations()[kube.UnneededAnnotation] != ""
}

// Check returns what is wrong with the operator, if anything, and how soon that may change with no event.
func (w *Watch) Check(ctx context.Context, served Served) (fault finding.Finding, recheck time.Duration, _ error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.renewing && !w.faulty {
		return finding.Finding{}, 0, nil
	}
	lease := &coordinationv1.Lease{}
	found, err := kube.Get(ctx, w.live, kube.Lease, w.key, lease)
	if err != nil {
		return finding.Finding{}, 0, err
	}
	if !found {
		fault, err = w.judgeMissing(ctx, served)
		w.faulty = fault.Found()
		return fault, 0, err
	}
	w.noteLease()
	left := time.Until(kube.LeaseExpiry(lease, w.silence))
	switch trouble := lease.Annotations[kube.TroubleAnnotation]; {
	case left <= 0 && !w.renewing:
		fault = health.OperatorNotRunning(w.key)
	case trouble != "":
		fault = health.OperatorFailing(w.key, trouble)
	}
	if w.faulty = fault.Found(); w.silent {
		recheck = max(0, left)
	}
	return fault, recheck, nil
}
