package controller

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/listing"
	"keelson.dev/shared/ownership"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// tearDown deletes all that the operands have deployed, and reports whether it is gone. It trusts no cache,
// and looks by name as well as by label: a label that was stripped while SSP was paused stays off.
func (p *pass) tearDown(ctx context.Context, operands []operand.Operand) bool {
	namedGone := p.removeNamed(ctx, operands, func(operand.Ref) bool { return true })
	footprint := operand.Footprint(p.input())
	ours := client.MatchingLabelsSelector{Selector: ownership.Selector(operand.Owner.Operator)}

	return p.sweep(ctx, func(kind *operand.Kind) ([]operand.Ref, error) {
		refs := slices.DeleteFunc(slices.Clone(footprint), func(ref operand.Ref) bool { return ref.Kind != kind })
		labelled, err := listing.All(ctx, p.live, kind.GVK(), ours)
		for _, obj := range labelled {
			refs = append(refs, kind.Ref(obj.Namespace, obj.Name))
		}
		slices.SortFunc(refs, operand.Ref.Compare)
		return slices.Compact(refs), err
	}) && namedGone
}

// removeNamed deletes the operands' unwanted named objects, and reports whether they are gone.
func (p *pass) removeNamed(ctx context.Context, operands []operand.Operand, unwanted func(operand.Ref) bool) bool {
	gone := true
	for _, op := range operands {
		for _, ref := range slices.Backward(op.Named(p.settings)) {
			if unwanted(ref) && !p.removeIfOurs(ctx, ref) {
				gone = false
				break
			}
		}
	}
	return gone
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
	if obj == nil || !operand.Owner.Recognizes(obj) || ownership.IsCopy(obj) {
		return true
	}
	reason := health.Removing
	if p.ssp.isDeleting() {
		reason = health.Deleting
	}
	if ref.Kind == operand.DataImportCron && obj.GetDeletionTimestamp().IsZero() {
		return p.removeCron(ctx, ref, obj, reason)
	}
	return p.remove(ctx, ref, obj, reason)
}

// removeCron deletes a cron that has no successor, and reports whether it is gone.
func (p *pass) removeCron(ctx context.Context, ref operand.Ref, obj client.Object, reason health.Reason) bool {
	// A teardown for a missing CRD ends when the CRD returns, and the image is then needed again.
	imageWanted := p.presences.DemandTeardown() && !p.ssp.isDeleting()
	cron := &cdiv1.DataImportCron{}
	err := p.live.Get(ctx, ref.Key(), cron)
	if apply.IsAbsent(err) || err == nil && cron.UID != obj.GetUID() {
		return true
	}
	if err == nil {
		err = p.applyRetention(ctx, cron, imageWanted)
	}
	if err != nil {
		p.failed(health.RequestFailed, err)
		return false
	}
	return p.remove(ctx, ref, cron, reason)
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
