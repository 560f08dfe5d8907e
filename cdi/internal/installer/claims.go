package installer

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/claim"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=list;patch;delete

// fate is what an uninstall does to a claim.
type fate string

const (
	untouched fate = "untouched"
	// released claims survive, and lose the DataVolume as their owner.
	released fate = "released"
	deleted  fate = "deleted"
)

func fateOf(pvc metav1.Object, volumeExists bool, strategy api.UninstallStrategy) fate {
	otherOwners := claim.OtherOwners(pvc)
	switch {
	case claim.MadeByCDI(pvc) && stub.GoesWithCron(pvc):
		return deleted
	case claim.MadeForOwner(pvc) && strategy == api.RemoveWorkloads:
		return deleted
	case claim.MadeForOwner(pvc) && !volumeExists && len(otherOwners) == 0:
		return deleted // Its user has deleted the DataVolume, and the garbage collector is behind.
	case len(otherOwners) < len(pvc.GetOwnerReferences()):
		return released
	}
	return untouched
}

// settleClaims looks at every claim in the cluster, since an adopted one carries no label of ours.
func (r *reconciler) settleClaims(ctx context.Context, strategy api.UninstallStrategy) error {
	const pageSize = 500
	var errs []error
	for next := ""; ; {
		page := &metav1.PartialObjectMetadataList{}
		page.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaimList"))
		if err := r.live.List(ctx, page, client.Limit(pageSize), client.Continue(next)); err != nil {
			return fmt.Errorf("list PVCs: %w", err)
		}
		for _, pvc := range page.Items {
			errs = append(errs, r.settleClaim(ctx, &pvc, strategy))
		}
		if next = page.Continue; next == "" {
			return errors.Join(errs...)
		}
	}
}

func (r *reconciler) settleClaim(ctx context.Context, pvc *metav1.PartialObjectMetadata, strategy api.UninstallStrategy) error {
	var volume *cdiv1.DataVolume
	if claim.MadeForOwner(pvc) {
		var err error
		if volume, err = stub.Find[cdiv1.DataVolume](ctx, r.live, client.ObjectKeyFromObject(pvc)); err != nil {
			return err
		}
	}
	switch fateOf(pvc, volume != nil, strategy) {
	case deleted:
		return stub.Delete(ctx, r.live, pvc, metav1.DeletePropagationBackground)
	case released:
		return r.releaseClaim(ctx, pvc)
	default:
		return nil
	}
}

func (r *reconciler) releaseClaim(ctx context.Context, pvc *metav1.PartialObjectMetadata) error {
	name := apply.Name("PersistentVolumeClaim", pvc)
	updated := pvc.DeepCopy()
	updated.OwnerReferences = claim.OtherOwners(pvc)
	if err := r.live.Patch(ctx, updated, stub.PatchFrom(pvc)); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("release %s: %w", name, err)
	}
	log.FromContext(ctx).Info("Released", "object", name)
	return nil
}
