package controller

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/shared/ownership"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// tearDown deletes all that the operands own, and reports whether it is gone. It trusts no cache,
// and looks by name as well as by label: a label that was stripped while SSP was paused stays off.
func (p *pass) tearDown(ctx context.Context) bool {
	footprint := operand.Footprint(p.input())
	ours := client.MatchingLabelsSelector{Selector: ownership.Selector(operand.Owner.Operator)}

	return p.sweep(ctx, func(kind *operand.Kind) ([]operand.Ref, error) {
		refs := slices.DeleteFunc(slices.Clone(footprint), func(ref operand.Ref) bool { return ref.Kind != kind })
		labelled, err := p.listMetadata(ctx, kind, ours)
		for _, obj := range labelled {
			if ref := kind.Ref(obj.Namespace, obj.Name); !slices.Contains(refs, ref) {
				refs = append(refs, ref)
			}
		}
		return refs, err
	})
}

// sweep deletes the unwanted objects of every owned kind, and reports whether they are gone.
func (p *pass) sweep(ctx context.Context, unwanted func(*operand.Kind) ([]operand.Ref, error)) bool {
	lingering := map[*operand.Kind]bool{}
	for _, kind := range operand.OwnedKinds() {
		if p.presences[kind] == operand.Gone || lingering[kind.Outlives] {
			continue
		}
		refs, err := unwanted(kind)
		if err != nil {
			p.failed(health.RequestFailed, err)
			lingering[kind] = true
		}
		for _, ref := range refs {
			if !p.removeIfOurs(ctx, ref) {
				lingering[kind] = true
			}
		}
	}
	return len(lingering) == 0
}

// removeIfOurs reports whether nothing of ours has that name any more.
func (p *pass) removeIfOurs(ctx context.Context, ref operand.Ref) bool {
	obj, err := p.readMetadata(ctx, ref)
	if err != nil {
		p.failed(health.RequestFailed, err)
		return false
	}
	if obj == nil || !operand.Owner.Recognizes(obj) {
		return true
	}
	reason := health.Removing
	if p.ssp.isDeleting() {
		reason = health.Deleting
	}
	return p.remove(ctx, ref, obj, reason)
}

// remove deletes an object that was just read, and reports whether it is gone.
// If something holds it, that is a finding with the given reason.
func (p *pass) remove(ctx context.Context, ref operand.Ref, obj client.Object, reason health.Reason) bool {
	if obj.GetDeletionTimestamp().IsZero() {
		if err := p.applier.Delete(ctx, obj); err != nil {
			p.failed(health.RequestFailed, err)
			return false
		}
		log.FromContext(ctx).Info("Deleted", "object", ref.String())
	}

	switch remaining, err := p.readMetadata(ctx, ref); {
	case err != nil:
		p.failed(health.RequestFailed, err)
	case remaining != nil && remaining.GetUID() == obj.GetUID():
		p.awaitDeletion(reason, ref.String(), remaining)
	default:
		return true
	}
	return false
}
