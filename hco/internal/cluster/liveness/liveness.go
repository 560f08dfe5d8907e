// Package liveness tells from its Lease whether a component's operator is at work. A dead operator leaves
// its last status behind, so nothing else would tell.
package liveness

import (
	"context"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=ssp-operator;cdi-operator,verbs=get;list;watch,namespace=kubevirt-hyperconverged

// Watch follows one operator's Lease. A renewal starts no pass, and costs no request.
type Watch struct {
	cache *cache.Cache
	key   client.ObjectKey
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

// NewWatch returns a watch on the Lease of the named operator. It reads the Deployment of that name too.
func NewWatch(c *cache.Cache, key client.ObjectKey, silence time.Duration) *Watch {
	return &Watch{cache: c, key: key, silence: silence}
}

// Source enqueues the request when Check may have something new to say.
func (w *Watch) Source(request reconcile.Request) source.Source {
	return source.Func(func(ctx context.Context, queue cache.Queue) error {
		silence := time.AfterFunc(w.silence, func() {
			w.noteSilence()
			queue.Add(request)
		})
		scope := cache.Scope{Kind: kube.Lease, Namespace: w.key.Namespace, Name: w.key.Name, Keep: cache.Whole}
		w.cache.Watch(ctx, scope, func(change cache.Change) {
			isNews := true
			switch {
			case change.After == nil && change.Before != nil:
				w.noteDeletion(change.Before.Metadata())
			case change.After != nil && !change.Listed: // A list does not tell when the Lease was renewed.
				silence.Reset(w.silence)
				isNews = w.noteRenewal(change.After.Metadata())
			}
			if isNews {
				queue.Add(request)
			}
		})
		return nil
	})
}

func (w *Watch) noteSilence() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.renewing, w.silent = false, true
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
	lease, err := w.readLease(ctx)
	if err != nil {
		return finding.Finding{}, 0, err
	}
	if lease == nil {
		fault, err = w.judgeMissing(ctx, served)
		return fault, 0, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.noteLease()
	left := time.Until(kube.LeaseExpiry(lease, w.silence))
	switch trouble := lease.Annotations[kube.TroubleAnnotation]; {
	case left <= 0 && !w.renewing:
		fault = health.OperatorNotRunning(w.key)
	case trouble != "":
		fault = health.OperatorFailing(w.key, trouble)
	}
	w.faulty = fault.Found()
	if w.silent {
		recheck = max(0, left)
	}
	return fault, recheck, nil
}

// readLease returns nil if there is none. After a silence it asks the API server, since the silence may be the watch's.
func (w *Watch) readLease(ctx context.Context) (*coordinationv1.Lease, error) {
	var reader client.Reader = w.cache
	w.mu.Lock()
	if w.silent {
		reader = w.cache.Live()
	}
	w.mu.Unlock()
	lease := &coordinationv1.Lease{}
	if found, err := kube.Get(ctx, reader, kube.Lease, w.key, lease); !found {
		return nil, err
	}
	return lease, nil
}
