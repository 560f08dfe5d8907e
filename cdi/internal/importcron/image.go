package importcron

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/claim"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// image is one import: a DataVolume and the claim of the same name. Either may be missing.
type image struct {
	name   string
	volume *cdiv1.DataVolume
	claim  *corev1.PersistentVolumeClaim
}

// complete reports whether the image can be used.
func (i image) complete() bool {
	if i.volume != nil && (i.volume.Status.Phase != cdiv1.DataVolumeSucceeded || kube.Deleting(i.volume)) {
		return false
	}
	return i.claim != nil && claim.Bound(i.claim) && claim.Populated(i.claim)
}

// empty reports whether the image cannot hold any data.
func (i image) empty() bool {
	return i.claim == nil || claim.Empty(i.claim)
}

// lastUse returns when a cron last chose the image, or the zero time.
func (i image) lastUse() time.Time {
	var text string
	if i.volume != nil {
		text = i.volume.Annotations[cdiv1.AnnotationLastUseTime]
	} else if i.claim != nil {
		text = i.claim.Annotations[cdiv1.AnnotationLastUseTime]
	}
	used, _ := time.Parse(time.RFC3339Nano, text)
	return used
}

// removal names the parts of an image to delete.
type removal struct {
	volume *cdiv1.DataVolume
	claim  *corev1.PersistentVolumeClaim
	// sparesClaim keeps the garbage collector from deleting the claim along with the volume.
	sparesClaim bool
}

// removal returns what may go of an image, given which objects are disposable. It is false if nothing may:
// a DataVolume that stays keeps its claim, and a claim that a user made always stays.
func (i image) removal(disposable func(metav1.Object) bool) (removal, bool) {
	if i.volume != nil && !disposable(i.volume) {
		return removal{}, false
	}
	if i.claim != nil && provenance.MadeByCDI(i.claim) && disposable(i.claim) {
		return removal{volume: i.volume, claim: i.claim}, true
	}
	return removal{volume: i.volume, sparesClaim: i.claim != nil}, i.volume != nil
}

// carryOut deletes the volume first, or it would get a new claim. It does not leave the claim to the
// garbage collector, which is slow to learn of a new kind and blind to one that is gone.
func (r removal) carryOut(ctx context.Context, p *pass.Pass) {
	propagation := metav1.DeletePropagationBackground
	if r.sparesClaim {
		propagation = metav1.DeletePropagationOrphan
	}
	if r.volume != nil && !p.Delete(ctx, r.volume, kube.Unchanged(r.volume), client.PropagationPolicy(propagation)) {
		return
	}
	if r.claim != nil {
		p.Delete(ctx, r.claim, kube.Unchanged(r.claim))
	}
}
