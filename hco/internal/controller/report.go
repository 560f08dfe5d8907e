package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/health"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/manager"
)

// report stores the status of a stack that is being managed.
func (r *reconciler) report(ctx context.Context, hc stored.HyperConverged, children []*child, blocker string, requeue *manager.Requeue) (ctrl.Result, error) {
	pass := r.pass(hc, children)
	pass.Blocker = blocker
	status, recheck := health.Running(pass)
	requeue.After(recheck)
	return r.finish(ctx, hc, children, status, requeue)
}

func (r *reconciler) pass(hc stored.HyperConverged, children []*child) health.Pass {
	pass := health.Pass{Input: r.input(hc, children), Notices: r.webhooks.Conditions(), Limits: r.limits, Now: time.Now()}
	for _, c := range children {
		pass.Components = append(pass.Components, c.Observation)
	}
	// A schedule that was chosen without seeing the SSP resource must not replace the one in use.
	if slices.ContainsFunc(children, func(c *child) bool { return c.unread }) {
		pass.Schedule = hc.Status.DataImportSchedule
	}
	return pass
}

// finish ends a pass: it stores the status, and asks for another pass if any component needs one.
func (r *reconciler) finish(ctx context.Context, hc stored.HyperConverged, children []*child, status hcov1.HyperConvergedStatus, requeue *manager.Requeue) (ctrl.Result, error) {
	for _, c := range children {
		requeue.After(c.retryAfter)
		if !errors.As(c.Err, &usersFault{}) {
			requeue.OnError(c.Err)
		}
	}

	err := hc.SaveStatus(ctx, r.client, status)
	switch previous := r.storeFailure.Load(); {
	case err == nil || isRace(err):
		r.storeFailure.Store(nil)
	case previous == nil || previous.UID != hc.UID:
		r.storeFailure.Store(&health.StoreFailure{UID: hc.UID, Since: time.Now(), Err: err})
	default:
		r.storeFailure.Store(&health.StoreFailure{UID: hc.UID, Since: previous.Since, Err: err})
	}
	requeue.OnError(client.IgnoreNotFound(err))
	return requeue.Result()
}

// ready is the readiness check. It reads the stored status, so that a standby replica agrees with the leader.
func (r *reconciler) ready(ctx context.Context, cache client.Reader) error {
	hc, err := stored.Get(ctx, cache, stored.Key(r.env.Namespace))
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	return health.Ready(hc.HyperConverged, r.storeFailure.Load(), r.limits, time.Now())
}

func (r *reconciler) event(hc stored.HyperConverged, related runtime.Object, eventType, reason, note string) {
	r.recorder.Eventf(hc.Raw, related, eventType, reason, "Reconcile", "%s", conditions.Truncate(note, maxEventBytes))
}

// isRace reports whether a write failed only because the HyperConverged changed or went meanwhile.
func isRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err)
}
