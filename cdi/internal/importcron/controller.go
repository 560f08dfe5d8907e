// Package importcron runs DataImportCrons: it starts imports, moves the DataSource to the latest,
// collects old ones, and cleans up after a cron that is gone.
package importcron

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/manager"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=dataimportcrons,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch;patch;delete

type reconciler struct {
	live    client.Client
	applier *apply.Applier
	events  events.EventRecorder
}

// outcome is what the writes of one pass have to tell the status.
type outcome struct {
	contests []string
	err      error
	// stale means that an object changed under the pass, which therefore knows too little to report.
	stale bool
}

func (r *reconciler) reconcile(ctx context.Context, req ctrl.Request, installation stub.Installation) (ctrl.Result, error) {
	cron, err := stub.Find[cdiv1.DataImportCron](ctx, r.live, req.NamespacedName)
	if cron == nil || stub.Deleting(cron) {
		return manager.Retry(err)
	}
	seen, err := r.observe(ctx, cron)
	if err != nil {
		return manager.Retry(err)
	}

	now := time.Now()
	next := decide(seen, installation, now)

	var requeue manager.Requeue
	if written := r.write(ctx, next, &requeue); !written.stale {
		requeue.OnError(r.saveStatus(ctx, cron, deriveStatus(seen, next, written, now)))
	}
	return requeue.Result()
}

// write goes on after a failure, since no write of a plan rests on another.
func (r *reconciler) write(ctx context.Context, next plan, requeue *manager.Requeue) outcome {
	var written outcome
	note := func(err error) {
		requeue.OnError(err)
		if !apierrors.IsConflict(err) {
			written.err = errors.Join(written.err, err)
		}
	}
	for _, intent := range next.intents {
		result, err := r.applier.Apply(ctx, intent)
		note(err)
		requeue.After(result.RetryAfter)
		written.stale = written.stale || result.Outcome == apply.Stale
		if result.Contest != nil {
			written.contests = append(written.contests, result.Contest.String())
		}
	}
	for _, removal := range next.removals {
		note(removal.carryOut(ctx, r.live))
	}
	return written
}

func (r *reconciler) saveStatus(ctx context.Context, cron *cdiv1.DataImportCron, status cdiv1.DataImportCronStatus) error {
	if equality.Semantic.DeepEqual(cron.Status, status) {
		return nil
	}
	updated := cron.DeepCopy()
	updated.Status = status
	if err := r.live.Patch(ctx, updated, stub.PatchFrom(cron)); err != nil {
		return client.IgnoreNotFound(err)
	}
	if latest := status.LastImportedPVC; latest != nil && !equality.Semantic.DeepEqual(cron.Status.LastImportedPVC, latest) {
		r.events.Eventf(updated, nil, corev1.EventTypeNormal, "Imported", "Import", "The latest image is in PVC %s", latest.Name)
	}
	return nil
}
