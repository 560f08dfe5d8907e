package controller

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/operand"
)

// tearDown deletes all that the operands have deployed, and reports whether it is gone. It searches through the reader,
// by name as well as by label: a label that was stripped while SSP was paused stays off.
func (s *run) tearDown(ctx context.Context, p *pass.Pass, reader client.Reader, operands []operand.Operand) bool {
	namedGone := s.removeNamed(ctx, p, operands, func(operand.Ref) bool { return true })
	ownedGone := s.sweep(ctx, p, func(kind *operand.Kind) ([]operand.Ref, error) { return s.findDeployed(ctx, reader, kind) })
	return namedGone && ownedGone
}

// findDeployed names the objects of a kind that may be ours.
func (s *run) findDeployed(ctx context.Context, reader client.Reader, kind *operand.Kind) ([]operand.Ref, error) {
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
				gone = false
				if op.DeleteInOrder {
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
//
// Memory will do to judge the object, since the deletion is locked to that version. If another writer gets in between,
// as a controller that stores a status does, the object is read and judged once more.
func (s *run) removeIfOurs(ctx context.Context, p *pass.Pass, ref operand.Ref, isOurName bool) bool {
	attempt := p.Branch()
	gone := s.tryToRemove(ctx, attempt, ref, isOurName)
	if attempt.Findings().Has(finding.Conflict) {
		return s.tryToRemove(ctx, p, ref, isOurName)
	}
	p.Merge(attempt)
	return gone
}

func (s *run) tryToRemove(ctx context.Context, p *pass.Pass, ref operand.Ref, isOurName bool) bool {
	obj, err := kube.GetMetadata(ctx, s.cache, ref.Kind.Kind, ref.Key())
	if obj == nil {
		return p.Check(err)
	}
	if !s.input.Proves(ref.Kind, obj) && (!isOurName || !operand.Owner.Recognizes(obj)) {
		return true
	}
	if !p.Check(s.confirmGrounds()) {
		return false
	}
	if ref.Kind == operand.DataImportCron {
		return s.removeCron(ctx, p, ref, obj.UID)
	}
	return p.EnsureGone(ctx, obj, kube.Unchanged(obj))
}

// removeCron is locked only to the cron's UID, since CDI answers the release of the image with a status.
func (s *run) removeCron(ctx context.Context, p *pass.Pass, ref operand.Ref, uid types.UID) bool {
	cron := &cdiv1.DataImportCron{}
	found, err := kube.Get(ctx, s.live, ref.Kind.Kind, ref.Key(), cron)
	switch {
	case !found:
		return p.Check(err)
	case cron.UID != uid || !operand.Owner.Recognizes(cron):
		return p.Check(kube.Stale(ref.Kind.Kind, ref.Name))
	case !kube.Deleting(cron) && !s.releaseImage(ctx, p, cron):
		return false
	}
	return p.EnsureGone(ctx, cron)
}
