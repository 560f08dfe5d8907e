package controller

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/operand"
)

// tearDown deletes all that the operands have deployed, and reports whether it is gone. It trusts no cache,
// and looks by name as well as by label: a label that was stripped while SSP was paused stays off.
func (s *run) tearDown(ctx context.Context, p *pass.Pass, operands []operand.Operand) bool {
	namedGone := s.removeNamed(ctx, p, operands, func(operand.Ref) bool { return true })
	ours := client.MatchingLabelsSelector{Selector: ownership.Selector(operand.Owner.Operator)}
	return s.sweep(ctx, p, func(kind *operand.Kind) ([]operand.Ref, error) {
		refs := slices.DeleteFunc(slices.Clone(s.footprint()), func(ref operand.Ref) bool { return ref.Kind != kind })
		for obj, err := range kube.Each(ctx, s.live, kind.Kind, ours) {
			if err != nil {
				return nil, err
			}
			if s.input.Proves(kind, obj) {
				refs = append(refs, kind.RefTo(obj))
			}
		}
		slices.SortFunc(refs, operand.Ref.Compare)
		return slices.Compact(refs), nil
	}) && namedGone
}

// removeNamed deletes the operands' unwanted named objects, and reports whether they are gone.
func (s *run) removeNamed(ctx context.Context, p *pass.Pass, operands []operand.Operand, unwanted func(operand.Ref) bool) bool {
	gone := true
	for _, op := range operands {
		for _, ref := range slices.Backward(op.NamedObjects(s.settings)) {
			if unwanted(ref) && !s.removeIfOurs(ctx, p, ref, true) {
				if gone = false; op.DeleteInOrder {
					break
				}
			}
		}
	}
	return gone
}

// sweep deletes the unwanted objects of every owned kind, and reports whether they are gone.
func (s *run) sweep(ctx context.Context, p *pass.Pass, unwanted func(*operand.Kind) ([]operand.Ref, error)) bool {
	lingering := map[*operand.Kind]bool{}
	for _, kind := range catalog.OwnedKinds() {
		if s.presences[kind] == kube.Gone || lingering[kind.DeleteAfter] {
			continue
		}
		refs, err := unwanted(kind)
		gone := make([]bool, len(refs))
		p.Each(ctx, len(refs), func(i int, p *pass.Pass) {
			_, inFootprint := slices.BinarySearchFunc(s.footprint(), refs[i], operand.Ref.Compare)
			gone[i] = s.removeIfOurs(ctx, p, refs[i], inFootprint)
		})
		if !p.Check(err) || slices.Contains(gone, false) {
			lingering[kind] = true
		}
	}
	return len(lingering) == 0
}

// removeIfOurs reports whether nothing of ours has that name any more. A mark is enough for a name that SSP
// would adopt. Any other object needs proof.
func (s *run) removeIfOurs(ctx context.Context, p *pass.Pass, ref operand.Ref, isOurName bool) bool {
	obj, err := s.readMetadata(ctx, ref)
	if obj == nil {
		return p.Check(err)
	}
	if !s.input.Proves(ref.Kind, obj) && (!isOurName || !operand.Owner.Recognizes(obj)) {
		return true
	}
	if ref.Kind == operand.DataImportCron && !kube.Deleting(obj) && !s.retireImage(ctx, p, ref) {
		return false
	}
	return p.Remove(ctx, ref.Kind.Kind, obj)
}
