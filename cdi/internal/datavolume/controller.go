// Package datavolume gives each DataVolume its PVC, and reports on it. It copies no data.
package datavolume

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/claim"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/manager"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources,verbs=get;list;watch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes/status,verbs=patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=list;watch

type reconciler struct {
	live client.Client
}

// Setup adds the DataVolume controller.
func Setup(mgr ctrl.Manager, cluster *stub.Cluster) error {
	r := &reconciler{live: cluster.Live}
	volumes := cluster.Dependents(&cdiv1.DataVolumeList{})
	all := func(ctx context.Context, _ *metav1.PartialObjectMetadata) []ctrl.Request { return volumes.All(ctx) }

	return ctrl.NewControllerManagedBy(mgr).Named("datavolume").WithOptions(manager.ControllerOptions()).
		WatchesRawSource(cluster.Gate.Changes(volumes.All)).
		WatchesRawSource(cluster.DataVolumes.Objects(manager.EnqueueSelf())).
		WatchesRawSource(cluster.DataSources.Objects(volumes.OnEvent(stub.DataSource))).
		WatchesRawSource(cluster.Claims.Source(volumes.OnRing(stub.Volume))).
		WatchesRawSource(cluster.StorageClasses.Source(all)).
		Complete(cluster.Gate.Guard(r.reconcile, cdiv1.DataVolumeCRDName))
}

func (r *reconciler) reconcile(ctx context.Context, req ctrl.Request, installation stub.Installation) (ctrl.Result, error) {
	seen, err := r.observe(ctx, req.NamespacedName)
	if err != nil || seen.volume == nil || stub.Deleting(seen.volume) {
		return manager.Retry(err)
	}

	next := decide(seen, installation)
	err = r.write(ctx, seen, next)
	switch {
	case apierrors.IsConflict(err):
		return manager.Retry(err)
	case apierrors.IsAlreadyExists(err):
		return ctrl.Result{}, nil // The doorbell announces the claim that was quicker.
	case err != nil:
		next.blocker = stub.Because("ClaimRefused", "%v", err)
	case next.create != nil:
		seen.claim = next.create
	}

	var requeue manager.Requeue
	requeue.OnError(err)
	requeue.OnError(r.saveStatus(ctx, seen.volume, deriveStatus(seen, next.blocker, time.Now())))
	return requeue.Result()
}

// observe reads the claim first. An import loses its DataVolume before its claim, so in this order
// a deletion under way never looks like a DataVolume that needs a new claim.
func (r *reconciler) observe(ctx context.Context, key client.ObjectKey) (seen observation, err error) {
	if seen.claim, err = stub.Find[corev1.PersistentVolumeClaim](ctx, r.live, key); err != nil {
		return seen, err
	}
	if seen.volume, err = stub.Find[cdiv1.DataVolume](ctx, r.live, key); err != nil || seen.volume == nil {
		return seen, err
	}
	if seen.claim != nil && claim.Bound(seen.claim) {
		return seen, nil
	}

	var classes storagev1.StorageClassList
	if err := r.live.List(ctx, &classes); err != nil {
		return seen, fmt.Errorf("list storage classes: %w", err)
	}
	seen.classes = classes.Items
	if seen.claim != nil {
		return seen, nil
	}
	if seen.profile, err = r.findProfile(ctx, seen); err != nil {
		return seen, err
	}
	seen.original, err = r.findOriginal(ctx, seen.volume)
	return seen, err
}

// findProfile returns an empty spec if the volume's class has no profile yet, or if spec.pvc leaves no choice.
func (r *reconciler) findProfile(ctx context.Context, seen observation) (cdiv1.StorageProfileSpec, error) {
	spec := seen.volume.Spec
	if spec.Storage == nil {
		return cdiv1.StorageProfileSpec{}, nil
	}
	class := ptr.Deref(spec.Storage.StorageClassName, seen.classes.defaultFor(spec))
	profile, err := stub.Find[cdiv1.StorageProfile](ctx, r.live, client.ObjectKey{Name: class})
	if profile == nil {
		return cdiv1.StorageProfileSpec{}, err
	}
	return profile.Spec, nil
}

// findOriginal returns the claim that the volume is a clone of, if there is one.
func (r *reconciler) findOriginal(ctx context.Context, volume *cdiv1.DataVolume) (*corev1.PersistentVolumeClaim, error) {
	var original *cdiv1.Reference
	if source := volume.Spec.Source; source != nil {
		original = source.PVC
	} else if ref := volume.Spec.SourceRef; ref != nil {
		key := stub.Locate(cdiv1.Reference{Namespace: ref.Namespace, Name: ref.Name}, volume.Namespace)
		dataSource, err := stub.Find[cdiv1.DataSource](ctx, r.live, key)
		if dataSource == nil {
			return nil, err
		}
		original = dataSource.Status.Source.PVC
	}
	if original == nil {
		return nil, nil
	}
	return stub.Find[corev1.PersistentVolumeClaim](ctx, r.live, stub.Locate(*original, volume.Namespace))
}

func (r *reconciler) write(ctx context.Context, seen observation, next plan) error {
	switch {
	case next.create != nil:
		if err := r.live.Create(ctx, next.create); err != nil {
			return fmt.Errorf("create the PVC: %w", err)
		}
		log.FromContext(ctx).Info("Created the PVC")
	case next.adopt != nil:
		if err := r.live.Patch(ctx, next.adopt, stub.PatchFrom(seen.claim)); err != nil {
			return fmt.Errorf("adopt the PVC: %w", err)
		}
		log.FromContext(ctx).Info("Adopted the PVC")
	case next.discard:
		return stub.Delete(ctx, r.live, seen.claim, metav1.DeletePropagationBackground)
	}
	return nil
}

func (r *reconciler) saveStatus(ctx context.Context, volume *cdiv1.DataVolume, status cdiv1.DataVolumeStatus) error {
	if equality.Semantic.DeepEqual(volume.Status, status) {
		return nil
	}
	updated := volume.DeepCopy()
	updated.Status = status
	return client.IgnoreNotFound(r.live.Status().Patch(ctx, updated, stub.PatchFrom(volume)))
}
