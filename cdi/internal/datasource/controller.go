// Package datasource reports whether the image behind each DataSource can be used.
package datasource

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/manager"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datasources,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch

type reconciler struct {
	live client.Client
}

// Setup adds the DataSource controller.
func Setup(mgr ctrl.Manager, cluster *stub.Cluster) error {
	r := &reconciler{live: cluster.Live}
	sources := cluster.Dependents(&cdiv1.DataSourceList{})

	// An alias hears of its volume through its target, whose status changes too.
	return ctrl.NewControllerManagedBy(mgr).Named("datasource").WithOptions(manager.ControllerOptions()).
		WatchesRawSource(cluster.Gate.Changes(sources.All)).
		WatchesRawSource(cluster.DataSources.Objects(manager.EnqueueSelf())).
		WatchesRawSource(cluster.DataSources.Objects(sources.OnEvent(stub.DataSource))).
		WatchesRawSource(cluster.DataVolumes.Objects(sources.OnEvent(stub.Volume))).
		WatchesRawSource(cluster.Claims.Source(sources.OnRing(stub.Volume))).
		Complete(cluster.Gate.Guard(r.reconcile, cdiv1.DataSourceCRDName, cdiv1.DataVolumeCRDName))
}

func (r *reconciler) reconcile(ctx context.Context, req ctrl.Request, _ stub.Installation) (ctrl.Result, error) {
	source, err := stub.Find[cdiv1.DataSource](ctx, r.live, req.NamespacedName)
	if source == nil || stub.Deleting(source) {
		return manager.Retry(err)
	}
	seen, err := r.observe(ctx, source)
	if err != nil {
		return manager.Retry(err)
	}

	updated := decide(seen, time.Now())
	if equality.Semantic.DeepEqual(source, updated) {
		return ctrl.Result{}, nil
	}
	return manager.Retry(client.IgnoreNotFound(r.live.Patch(ctx, updated, stub.PatchFrom(source))))
}

func (r *reconciler) observe(ctx context.Context, source *cdiv1.DataSource) (seen observation, err error) {
	seen.source = source
	if alias := source.Spec.Source.DataSource; alias != nil {
		if seen.aliased, err = stub.Find[cdiv1.DataSource](ctx, r.live, stub.Locate(*alias, source.Namespace)); err != nil {
			return seen, err
		}
	}
	key, blocker := seen.resolve()
	if blocker != nil {
		return seen, nil
	}
	if seen.volume, err = stub.Find[cdiv1.DataVolume](ctx, r.live, key); err != nil {
		return seen, err
	}
	seen.claim, err = stub.Find[corev1.PersistentVolumeClaim](ctx, r.live, key)
	return seen, err
}
