package installer

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=list;patch;delete

// settleClaims looks at every claim in the cluster, since an adopted one carries no label of ours.
// It reports whether all are settled.
func (s *run) settleClaims(ctx context.Context, p *pass.Pass) bool {
	settled := true
	for pvc, err := range kube.Each(ctx, s.Live, kinds.Claim) {
		settled = p.Check(err) && s.settleClaim(ctx, p, pvc) && settled
	}
	return settled
}

func (s *run) settleClaim(ctx context.Context, p *pass.Pass, pvc *metav1.PartialObjectMetadata) (done bool) {
	var volume *metav1.PartialObjectMetadata
	if provenance.MadeForOwner(pvc) {
		var err error
		if volume, err = kube.GetMetadata(ctx, s.Live, kinds.DataVolume, client.ObjectKeyFromObject(pvc)); !p.Check(err) {
			return false
		}
	}
	fateOf := provenance.FateOf
	if !ownership.IsUninstall(s.cdi) {
		fateOf = provenance.FateInRepair
	}
	switch fateOf(pvc, volume != nil, s.cdi.Spec.UninstallStrategy) {
	case provenance.Deleted:
		return p.Delete(ctx, pvc, kube.Unchanged(pvc))
	case provenance.Released:
		released := pvc.DeepCopy()
		released.OwnerReferences = provenance.OtherOwners(pvc)
		if provenance.GoesWithCron(pvc) { // Its cron goes with the CRD, so the next install would sweep the claim.
			delete(released.Labels, cdiv1.LabelDataImportCronCleanup)
		}
		_, done = p.Edit(ctx, apply.Edit{Before: pvc, After: released})
		return done
	default:
		return true
	}
}
