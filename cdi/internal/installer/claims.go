package installer

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/listing"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=list;patch;delete

// settleClaims looks at every claim in the cluster, since an adopted one carries no label of ours.
func (r *reconciler) settleClaims(ctx context.Context, strategy api.UninstallStrategy) error {
	var errs []error
	for pvc, err := range listing.Each(ctx, r.live, stub.ClaimKind) {
		if err == nil {
			err = r.settleClaim(ctx, pvc, strategy)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (r *reconciler) settleClaim(ctx context.Context, pvc *metav1.PartialObjectMetadata, strategy api.UninstallStrategy) error {
	var volume *cdiv1.DataVolume
	if provenance.MadeForOwner(pvc) {
		var err error
		if volume, err = stub.Find[cdiv1.DataVolume](ctx, r.live, client.ObjectKeyFromObject(pvc)); err != nil {
			return err
		}
	}
	switch provenance.FateOf(pvc, volume != nil, strategy) {
	case provenance.Deleted:
		return stub.Delete(ctx, r.live, pvc, metav1.DeletePropagationBackground)
	case provenance.Released:
		return r.releaseClaim(ctx, pvc)
	default:
		return nil
	}
}

func (r *reconciler) releaseClaim(ctx context.Context, pvc *metav1.PartialObjectMetadata) error {
	name := apply.Name(pvc.Kind, pvc)
	updated := pvc.DeepCopy()
	updated.OwnerReferences = provenance.OtherOwners(pvc)
	if err := r.live.Patch(ctx, updated, stub.PatchFrom(pvc)); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("release %s: %w", name, err)
	}
	log.FromContext(ctx).Info("Released", "object", name)
	return nil
}
