package controller

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/log"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// noteVanished notices a HyperConverged that was deleted in spite of its finalizer. The API server looks for finalizers only as
// a deletion begins, and overlooks one that arrives during admission: see https://github.com/kubernetes/kubernetes/issues/77988.
// Any other way out, such as a finalizer that is taken off by hand, leaves another last state.
func (r *reconciler) noteVanished(change cache.Change, _ cache.Queue) {
	if change.Key != r.key || change.After != nil || change.Listed { // A list does not show the last state.
		return
	}
	last := change.Before.Unstructured()
	if slices.Contains(last.GetFinalizers(), hcov1.Finalizer) && !kube.Deleting(last) {
		last.SetDeletionTimestamp(new(metav1.Now()))
		r.vanished.Store(last)
	}
}

// uninstallVanished gives such a HyperConverged the uninstall that its finalizer would have, with the same guards. Nothing can show
// that this is blocked, or call it off, so one that stays blocked is given up, and its components are left for the next HyperConverged.
func (r *reconciler) uninstallVanished(ctx context.Context, p *pass.Pass) {
	deleted := r.vanished.Load()
	if deleted == nil {
		return
	}
	successor, err := stored.Find(ctx, r.live, r.key)
	if !p.Check(err) || successor != nil {
		return
	}
	s := r.newRun(ctx, stored.Decode(deleted))
	s.confirmSpec = func() error { return nil } // Its last state can no longer change.
	p.Do(ctx, func() {
		s.observe(ctx, p)
		s.uninstall(ctx, p)
	})
	left := s.graceLeft()
	switch {
	case s.hc.Stored == nil:
	case !s.blocker.Found():
		return
	case left > 0:
		p.After(left)
		return
	default:
		log.FromContext(ctx).Info("The components of a deleted HyperConverged stay", "cause", s.blocker.Message)
	}
	r.vanished.CompareAndSwap(deleted, nil)
}

// forgetVanished ends that uninstall once there is another HyperConverged, which adopts what is left.
func (r *reconciler) forgetVanished(current *unstructured.Unstructured) {
	if deleted := r.vanished.Load(); deleted != nil && deleted.GetUID() != current.GetUID() {
		r.vanished.CompareAndSwap(deleted, nil)
	}
}
