package controller

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// convergeAccessories applies those of a part that are enabled. It deletes the others once the part is gone.
func (s *run) convergeAccessories(ctx context.Context, p *pass.Pass, part string, partIsGone bool) {
	for i, a := range installed.Accessories {
		switch {
		case a.Part != part:
		case s.cache.Presence(a.EnabledBy) == kube.Served:
			s.accessories[i] = s.applyAccessory(ctx, p, a)
		case partIsGone && a.Kind != a.EnabledBy: // Any other goes with its CRD.
			s.removeDisabled(ctx, p, a)
		}
	}
}

// removeDisabled deletes an accessory once the API server confirms that the kind which enabled it is going.
func (s *run) removeDisabled(ctx context.Context, p *pass.Pass, a component.Accessory) {
	if s.findRemovable(ctx, p, s.cache, a) == nil {
		return
	}
	presence, err := s.cache.ConfirmPresence(ctx, a.EnabledBy)
	if p.Check(err) && presence.IsGoing() {
		s.removeAccessory(ctx, p, a)
	}
}

// applyAccessory returns a reference to the object, if it is ours.
func (s *run) applyAccessory(ctx context.Context, p *pass.Pass, a component.Accessory) *corev1.ObjectReference {
	seen := component.Surroundings{Stored: a.Kind.Empty(), OnOpenShift: s.cache.Presence(openshift.ClusterVersion) != kube.Gone, Now: time.Now()}
	if _, err := kube.Get(ctx, s.cache, a.Kind, a.Key(s.hc.Namespace), seen.Stored); !p.Check(err) {
		return nil
	}
	intent, recheck, err := a.Render(s.input, seen)
	if !p.Check(err) {
		return nil
	}
	p.After(recheck)
	result, _ := p.Rewording(func(f finding.Finding, _ error) finding.Finding {
		if a.MayBeForeign && f.Reason == finding.InTheWay {
			return finding.Finding{}
		}
		return f
	}).Apply(ctx, intent)
	if result.Object == nil || result.Outcome == apply.Foreign {
		return nil
	}
	return new(health.ReferenceTo(a.Kind.GroupVersionKind, result.Object))
}

// removeAccessories deletes those of a part.
func (s *run) removeAccessories(ctx context.Context, p *pass.Pass, part string) {
	for _, a := range installed.Accessories {
		if a.Part == part {
			s.removeAccessory(ctx, p, a)
		}
	}
}

func (s *run) removeAccessory(ctx context.Context, p *pass.Pass, a component.Accessory) {
	if obj := s.findRemovable(ctx, p, s.live, a); obj != nil {
		p.Delete(ctx, obj, kube.Unchanged(obj))
	}
}

// findRemovable returns nil unless the object exists, is ours, and is needed by nobody else, as far as the reader tells.
// The object itself comes from memory, since its deletion is locked to that version.
func (s *run) findRemovable(ctx context.Context, p *pass.Pass, reader client.Reader, a component.Accessory) client.Object {
	obj, err := kube.GetMetadata(ctx, s.cache, a.Kind, a.Key(s.hc.Namespace))
	if !p.Check(err) || obj == nil || !component.Owner.Recognizes(obj) {
		return nil
	}
	if needed, err := installed.IsStillNeeded(ctx, reader, a, s.options.KubeVirtNamespace); !p.Check(err) || needed {
		return nil
	}
	return obj
}
