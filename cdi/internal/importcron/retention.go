package importcron

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/listing"
	"keelson.dev/shared/manager"
)

// sweeper deletes what was labelled to go with a cron that is gone or being deleted. A cron has no finalizer
// and may vanish while the operator is down, so a sweep starts from the labels, not from an event.
type sweeper struct {
	live  client.Client
	cache client.Reader
}

// SetupRetention adds the controller that carries out retentionPolicy None.
func SetupRetention(mgr ctrl.Manager, cluster *stub.Cluster) error {
	s := &sweeper{live: cluster.Live, cache: cluster.Cache}
	onCron := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []ctrl.Request { return sweep(ctx) })
	onlyDeletions := predicate.Funcs{
		CreateFunc: func(event.CreateEvent) bool { return false },
		UpdateFunc: func(e event.UpdateEvent) bool { return stub.Deleting(e.ObjectNew) },
	}
	onClaim := func(ctx context.Context, pvc *metav1.PartialObjectMetadata) []ctrl.Request {
		if pvc == nil {
			return sweep(ctx)
		}
		return s.sweepIfOrphaned(ctx, pvc)
	}

	return ctrl.NewControllerManagedBy(mgr).Named("retention").WithOptions(manager.ControllerOptions()).
		WatchesRawSource(cluster.Gate.Changes(sweep)).
		WatchesRawSource(cluster.Crons.Objects(onCron, onlyDeletions)).
		WatchesRawSource(cluster.DataSources.Objects(handler.EnqueueRequestsFromMapFunc(s.sweepIfOrphaned))).
		WatchesRawSource(cluster.DataVolumes.Objects(handler.EnqueueRequestsFromMapFunc(s.sweepIfOrphaned))).
		WatchesRawSource(cluster.Claims.Source(onClaim)).
		Complete(cluster.Gate.Guard(s.reconcile, neededCRDs...))
}

// sweep returns the controller's only request.
func sweep(context.Context) []ctrl.Request {
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: "sweep"}}}
}

func (s *sweeper) sweepIfOrphaned(ctx context.Context, obj client.Object) []ctrl.Request {
	var cron cdiv1.DataImportCron
	if !provenance.GoesWithCron(obj) || s.cache.Get(ctx, beside(obj, stub.CronOf(obj)), &cron) == nil && !stub.Deleting(&cron) {
		return nil
	}
	return sweep(ctx)
}

func (s *sweeper) reconcile(ctx context.Context, _ ctrl.Request, _ stub.Installation) (ctrl.Result, error) {
	labelled, err := listMetadata(ctx, s.live, []schema.GroupVersionKind{stub.DataSourceKind, stub.DataVolumeKind, stub.ClaimKind},
		client.HasLabels{cdiv1.LabelDataImportCron}, client.MatchingLabels{cdiv1.LabelDataImportCronCleanup: "true"})
	if err != nil {
		return manager.Retry(err)
	}
	crons := map[client.ObjectKey]bool{}
	for _, obj := range labelled {
		if provenance.GoesWithCron(obj) {
			crons[beside(obj, stub.CronOf(obj))] = true
		}
	}

	var requeue manager.Requeue
	for cron := range crons {
		s.cleanUpAfter(ctx, cron, &requeue)
	}
	return requeue.Result()
}

// cleanUpAfter reads the objects before it confirms that the cron is gone. A successor that claims one
// in the meantime changes its version, and the deletion fails.
func (s *sweeper) cleanUpAfter(ctx context.Context, cron client.ObjectKey, requeue *manager.Requeue) {
	images, imagesErr := readImages(ctx, s.live, cron)
	sources, sourcesErr := listing.All(ctx, s.live, stub.DataSourceKind,
		client.InNamespace(cron.Namespace), client.MatchingLabels{cdiv1.LabelDataImportCron: cron.Name})
	stored, cronErr := stub.Find[cdiv1.DataImportCron](ctx, s.live, cron)
	if err := errors.Join(imagesErr, sourcesErr, cronErr); err != nil || stored != nil && !stub.Deleting(stored) {
		requeue.OnError(err)
		return
	}

	disposable := func(obj metav1.Object) bool {
		return provenance.GoesWithCron(obj) && stub.CronOf(obj) == cron.Name && !stub.Restored(obj)
	}
	for _, source := range sources {
		if disposable(source) {
			requeue.OnError(stub.Delete(ctx, s.live, source, metav1.DeletePropagationBackground))
		}
	}
	for _, image := range images {
		if removal, ok := image.removal(disposable); ok {
			requeue.OnError(removal.carryOut(ctx, s.live))
		} else if pvc := image.claim; pvc != nil && provenance.MadeByCDI(pvc) && disposable(pvc) && stub.CronOf(image.volume) == cron.Name {
			// As with a full CDI, a DataVolume that has lost the clean-up label does not save its claim.
			requeue.OnError(stub.Delete(ctx, s.live, pvc, metav1.DeletePropagationBackground))
		}
	}
}
