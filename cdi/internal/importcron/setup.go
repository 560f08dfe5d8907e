package importcron

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/imagelabel"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/pass"
)

var neededCRDs = []string{cdiv1.DataImportCronCRDName, cdiv1.DataSourceCRDName, cdiv1.DataVolumeCRDName}

// Setup adds the DataImportCron controller.
func Setup(mgr ctrl.Manager, c *cluster.Cluster) error {
	r := &reconciler{c}
	crons := watches{c.Dependents(kinds.Cron)}

	b := ctrl.NewControllerManagedBy(mgr).Named("dataimportcron").
		WatchesRawSource(c.Gate.Changes(crons.All)).
		WatchesRawSource(c.Crons.Objects(pass.EnqueueSelf())).
		WatchesRawSource(c.Crons.Objects(handler.EnqueueRequestsFromMapFunc(crons.rivalsOf))).
		WatchesRawSource(c.DataSources.Objects(crons.OnEvent(cluster.DataSource))).
		WatchesRawSource(c.DataVolumes.Objects(handler.EnqueueRequestsFromMapFunc(crons.ofVolume))).
		WatchesRawSource(c.Claims.Source(crons.ofClaim))
	return c.CompleteByNamespace(b, c.Gate.Guard(r.reconcile, neededCRDs...))
}

// watches finds the crons that an event concerns.
type watches struct {
	cluster.Dependents
}

// rivalsOf returns the other crons that want the same DataSource.
func (w watches) rivalsOf(ctx context.Context, obj client.Object) []ctrl.Request {
	cron, _ := obj.(*unstructured.Unstructured)
	source, _, _ := unstructured.NestedString(cron.Object, "spec", "managedDataSource")
	return slices.DeleteFunc(w.Of(ctx, cluster.DataSource, beside(cron, source)),
		func(req ctrl.Request) bool { return req.Name == cron.GetName() })
}

func (w watches) ofVolume(ctx context.Context, volume client.Object) []ctrl.Request {
	requests := w.Of(ctx, cluster.Volume, client.ObjectKeyFromObject(volume))
	if name := imagelabel.Cron(volume); name != "" {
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
