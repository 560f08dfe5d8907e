package importcron

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/manager"
)

var neededCRDs = []string{cdiv1.DataImportCronCRDName, cdiv1.DataSourceCRDName, cdiv1.DataVolumeCRDName}

// Setup adds the DataImportCron controller.
func Setup(mgr ctrl.Manager, cluster *stub.Cluster) error {
	r := &reconciler{
		live:    cluster.Live,
		applier: apply.NewCached(cluster.Live, cluster.Cache, stub.ControllerOwner),
		events:  mgr.GetEventRecorder(stub.Controller),
	}
	if err := r.applier.RegisterMetrics("cdi"); err != nil {
		return err
	}
	crons := watches{cluster.Dependents(&cdiv1.DataImportCronList{})}

	return ctrl.NewControllerManagedBy(mgr).Named("dataimportcron").WithOptions(manager.ControllerOptions()).
		WatchesRawSource(cluster.Gate.Changes(crons.All)).
		WatchesRawSource(cluster.Crons.Objects(manager.EnqueueSelf())).
		WatchesRawSource(cluster.Crons.Objects(handler.EnqueueRequestsFromMapFunc(crons.rivalsOf))).
		WatchesRawSource(cluster.DataSources.Objects(crons.OnEvent(stub.DataSource))).
		WatchesRawSource(cluster.DataVolumes.Objects(handler.EnqueueRequestsFromMapFunc(crons.ofVolume))).
		WatchesRawSource(cluster.Claims.Source(crons.ofClaim)).
		Complete(cluster.Gate.Guard(r.reconcile, neededCRDs...))
}

// watches finds the crons that an event concerns.
type watches struct {
	stub.Dependents
}

// rivalsOf returns the other crons that want the same DataSource.
func (w watches) rivalsOf(ctx context.Context, obj client.Object) []ctrl.Request {
	cron, _ := obj.(*cdiv1.DataImportCron)
	return slices.DeleteFunc(w.Of(ctx, stub.DataSource, beside(cron, cron.Spec.ManagedDataSource)),
		func(req ctrl.Request) bool { return req.Name == cron.Name })
}

func (w watches) ofVolume(ctx context.Context, volume client.Object) []ctrl.Request {
	requests := w.Of(ctx, stub.Volume, client.ObjectKeyFromObject(volume))
	if name := stub.CronOf(volume); name != "" {
		requests = append(requests, ctrl.Request{NamespacedName: beside(volume, name)})
	}
	return requests
}

func (w watches) ofClaim(ctx context.Context, pvc *metav1.PartialObjectMetadata) []ctrl.Request {
	if pvc == nil {
		return w.All(ctx)
	}
	return w.ofVolume(ctx, pvc)
}

// beside returns the key of the named object in obj's namespace.
func beside(obj metav1.Object, name string) client.ObjectKey {
	return client.ObjectKey{Namespace: obj.GetNamespace(), Name: name}
}
