package controller

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/operand"
)

// tearDown deletes all that the operands have deployed, and reports whether it is gone. It searches through the reader,
// by name as well as by label: a label that was stripped while SSP was paused stays off.
func (s *run) tearDown(ctx context.Context, p *pass.Pass, reader client.Reader, operands []operand.Operand) bool {
	namedGone := s.removeNamed(ctx, p, operands, func(ref operand.Ref) bool {
		obj, err := kube.GetMetadata(ctx, reader, ref.Kind.Kind, ref.Key())
		return obj != nil || err != nil // The deletion reads again, and reports the error.
	})
	return s.sweep(ctx, p, func(kind *operand.Kind) ([]operand.Ref, error) {
		refs, err := s.existingOfFootprint(ctx, reader, kind)
		if err != nil {
			return nil, err
		}
		proven, err := s.listProven(ctx, reader, kind)
		if err != nil {
			return nil, err
		}
		for _, obj := range proven {
			refs = append(refs, kind.RefTo(obj))
		}
		slices.SortFunc(refs, operand.Ref.Compare)
		return slices.Compact(refs), nil
	}) && namedGone
}

// existingOfFootprint names the objects of a kind that exist under a name that SSP would use.
func (s *run) existingOfFootprint(ctx context.Context, reader client.Reader, kind *operand.Kind) (refs []operand.Ref, _ error) {
	for _, namespace := range s.input.Namespaces {
		if !slices.ContainsFunc(s.footprint(), func(ref operand.Ref) bool { return ref.Kind == kind && ref.Namespace == namespace }) {
			continue
		}
		for obj, err := range kube.Each(ctx, reader, kind.Kind, client.InNamespace(namespace)) {
			if err != nil {
				return nil, err
			}
			if ref := kind.RefTo(obj); s.isInFootprint(ref) {
				refs = append(refs, ref)
			}
		}
	}
	return refs, nil
}

func (s *run) isInFootprint(ref operand.Ref) bool {
	_, found := slices.BinarySearchFunc(s.footprint(), ref, operand.Ref.Compare)
	return found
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
		p.Each(ctx, len(refs), func(i int, p *pass.Pass) { gone[i] = s.removeIfOurs(ctx, p, refs[i], s.isInFootprint(refs[i])) })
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
	if !p.Check(s.confirmGrounds()) {
		return false
	}
	if ref.Kind == operand.DataImportCron && !kube.Deleting(obj) && !s.releaseImage(ctx, p, ref) {
		return false
	}
	return p.Remove(ctx, ref.Kind.Kind, obj)
}
