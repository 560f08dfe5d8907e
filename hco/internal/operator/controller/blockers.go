package controller

import (
	"cmp"
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/workloads"
)

// findBlocker returns why nothing more may be deleted, if there is a reason.
func (s *run) findBlocker(ctx context.Context, p *pass.Pass) finding.Finding {
	hasBegun := s.hasBegun()
	mayStand := func(c *child) bool { return c.isStanding() || c.Unread && !hasBegun }
	if !slices.ContainsFunc(s.children, mayStand) {
		return finding.Finding{} // With every deletion requested it is too late to guard anything, and the kinds are going away.
	}

	guard := p.For(health.GuardPart)
	if settings.UninstallStrategy(s.hc.Spec) != api.RemoveWorkloads {
		found, err := losses.Workloads(ctx, s.live, s.hc.Spec)
		if !guard.Check(err) {
			return refusalIn(p)
		}
		if len(found) > 0 {
			return health.Blocked(found.Advice())
		}
	}
	guard.Each(ctx, len(s.children), func(i int, p *pass.Pass) { s.rehearseDeletion(ctx, p, s.children[i]) })
	return refusalIn(p)
}

func refusalIn(p *pass.Pass) finding.Finding {
	if refusal := p.Findings().Of(health.GuardPart).Join(); refusal.Found() {
		return health.Blocked(refusal.Message)
	}
	return finding.Finding{}
}

// rehearseDeletion lets a component's own admission refuse a dry run, while everything is still in place.
func (s *run) rehearseDeletion(ctx context.Context, p *pass.Pass, c *child) {
	if c.Unread {
		p.Report(finding.New(finding.RequestFailed, "%s cannot be read", c.Kind))
		return
	}
	if !c.isStanding() {
		return
	}
	allowed := s.passStrategyOn(ctx, p, c)
	if allowed && c.Object != nil {
		allowed = p.Delete(ctx, c.Object, client.DryRunAll)
	}
	if !allowed {
		p.Report(finding.Finding{Reason: finding.Waiting}) // A write that the budget holds back leaves no finding of its own.
	}
}

// watchBlockers follows the workloads while an uninstall is blocked, since the end of one may unblock it.
// They are not followed at any other time, because a cluster can have any number.
func (s *run) watchBlockers(ctx context.Context, p *pass.Pass) {
	if !s.blocker.Found() {
		s.blockers.Set()
		return
	}
	var scopes []cache.Scope
	for _, kind := range workloads.All() {
		if s.cache.Presence(kind) == kube.Unserved {
			version, err := workloads.OtherVersion(ctx, s.live, kind)
			p.Check(err)
			kind.Version = cmp.Or(version, kind.Version)
		}
		scopes = append(scopes, cache.Scope{Kind: kind, Optional: true, Keep: cache.Nothing})
	}
	s.blockers.Set(scopes...)
}
