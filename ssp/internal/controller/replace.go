package controller

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/operand"
)

// deleteReplaced removes the objects that want replaces, and reports whether they are gone.
//
// No step needs to be remembered. Until the old object is deleted, every pass plans the same
// replacement and skips what is done; after that, it plans a plain creation.
func (s *run) deleteReplaced(ctx context.Context, p *pass.Pass, want operand.Want) bool {
	for _, old := range want.Replaces {
		if !s.deleteForSuccessor(ctx, p, old, want) {
			return false
		}
		if want.Kind == operand.DataImportCron && old.GetName() == want.Object.GetName() {
			s.awaitPollerGone(ctx, old)
		}
	}
	return true
}

func (s *run) deleteForSuccessor(ctx context.Context, p *pass.Pass, old client.Object, successor operand.Want) bool {
	ref := successor.Kind.RefTo(old)
	live, err := s.readMetadata(ctx, ref)
	switch cron, isCron := old.(*cdiv1.DataImportCron); {
	case live == nil:
		return p.Check(err)
	case live.UID != old.GetUID():
		p.Report(finding.New(finding.Conflict, "The cache has not seen the last replacement of %s yet", ref))
		p.After(p.Timings().HandoverLook)
		return false
	case kube.Deleting(live):
	case !p.Check(s.confirmGrounds()):
		return false
	case successor.Image != "" && !p.Rewording(blame(successor)).DryRunCreate(ctx, successor.Object):
		return false
	case isCron && !s.keepImage(ctx, p, cron, successor):
		return false
	}
	return p.EnsureGone(ctx, live)
}
