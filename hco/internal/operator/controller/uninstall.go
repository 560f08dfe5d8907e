package controller

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/operator/monitoring"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/workloads"
)

// uninstall deletes all components or none, and waits for them on the watches.
func (s *run) uninstall(ctx context.Context, p *pass.Pass) {
	if s.hc.Annotations[hcov1.AnnotationAbandonUninstall] == "true" {
		s.abandon(ctx, p)
		return
	}
	s.blocker = s.findBlocker(ctx, p)
	if s.deleting = !s.blocker.Found() || health.UninstallHasBegun(s.healthInput(nil)); !s.deleting {
		s.manage(ctx, p)
		return
	}
	s.measureGracePeriod(ctx, p)
	if !s.blocker.Found() {
		impatient := health.UninstallIsOlderThan(s.healthInput(nil), s.options.Limits.FailureGrace)
		s.eachChild(ctx, p, func(c *child, p *pass.Pass) {
			if s.delete(ctx, p, c, impatient); c.isGone() {
				s.removeAccessories(ctx, p, c.Kind)
			}
		})
	}
	switch deletion := health.Deleting(s.healthInput(p.Findings())); {
	case deletion.Release && s.awaitsHistory(p):
	case deletion.Release && len(deletion.Orphans) > 0:
		s.release(ctx, p, "ComponentsOrphaned", "No longer waiting: "+strings.Join(deletion.Orphans, "; "))
	case deletion.Release:
		// The alerts go last, since one of them is about an uninstall that hangs, and they do not hold it up for long.
		cleared := takenover.Remove(ctx, p, s.live, s.hc.Namespace)
		monitored := s.stopMonitoring(ctx, p).Found()
		if cleared && !monitored || deletion.Overdue {
			s.letGo(ctx, p)
		}
	}
}

// abandon is for a user who wants to keep everything, so the only copy of the settings must not go.
func (s *run) abandon(ctx context.Context, p *pass.Pass) {
	s.restoreGuards(ctx, p)
	if !s.unsaved {
		s.release(ctx, p, "UninstallAbandoned", "The components stay. 'kubectl hco rollback' makes the HyperConverged again, with its settings")
		return
	}
	s.blocker, s.deleting = s.whyUnsaved, health.UninstallHasBegun(s.healthInput(nil))
	s.postpone()
}

// restoreGuards takes RemoveWorkloads back from the components that stay. A refusal does not hold the user's way out up.
func (s *run) restoreGuards(ctx context.Context, p *pass.Pass) {
	for _, c := range s.children {
		if !c.GuardsWorkloads || !c.isStanding() {
			continue
		}
		if strategy, _, _ := unstructured.NestedString(c.Object.Object, "spec", "uninstallStrategy"); strategy != string(api.RemoveWorkloads) {
			continue
		}
		if restored := s.edit(ctx, p, c, string(api.BlockUninstallIfWorkloadsExist), "spec", "uninstallStrategy"); !restored {
			p.Event(s.regarding, nil, corev1.EventTypeWarning, "GuardNotRestored", c.Kind+" keeps the uninstallStrategy RemoveWorkloads, since it cannot be edited")
		}
	}
}

// measureGracePeriod looks only once, and the status keeps the result: the slowest virtual machine
// is gone before KubeVirt is, and its allowance must not go with it.
func (s *run) measureGracePeriod(ctx context.Context, p *pass.Pass) {
	c := s.children[slices.IndexFunc(s.children, func(c *child) bool { return c.Kind == component.KubeVirtKind })]
	if c.GracePeriodSeconds = health.StoredLine(s.hc.Status, c.Kind).GracePeriodSeconds; c.GracePeriodSeconds != nil || c.Object == nil {
		return
	}
	if longest, err := workloads.LongestGracePeriod(ctx, s.live); p.Check(err) {
		c.GracePeriodSeconds = new(int64(longest.Seconds()))
	}
}

// findBlocker returns why nothing more may be deleted, if there is a reason.
func (s *run) findBlocker(ctx context.Context, p *pass.Pass) finding.Finding {
	// With every deletion requested it is too late to guard anything, and the kinds are going away.
	begun := health.UninstallHasBegun(s.healthInput(nil))
	if !slices.ContainsFunc(s.children, func(c *child) bool { return c.isStanding() || c.Unread && !begun }) {
		return finding.Finding{}
	}
	guard := p.For(health.GuardPart)
	if settings.UninstallStrategy(s.hc.Spec) != api.RemoveWorkloads {
		if found, err := losses.Workloads(ctx, s.live, s.hc.Spec); guard.Check(err) && len(found) > 0 {
			return health.Blocked(found.Advice())
		}
	}
	// A dry run lets each component's own admission refuse, while everything is still in place.
	if len(p.Findings().Of(health.GuardPart)) == 0 {
		guard.Each(ctx, len(s.children), func(i int, p *pass.Pass) {
			if c := s.children[i]; c.Unread {
				p.Report(finding.New(finding.RequestFailed, "%s cannot be read", c.Kind))
			} else if c.isStanding() && (!s.passStrategyOn(ctx, p, c) || c.Object != nil && !p.Delete(ctx, c.Object, client.DryRunAll)) {
				p.Report(finding.Finding{Reason: finding.Waiting})
			}
		})
	}
	if refusal := p.Findings().Of(health.GuardPart).Join(); refusal.Found() {
		return health.Blocked(refusal.Message)
	}
	return finding.Finding{}
}

// delete requests the component's deletion, and leaves in c what the API server holds afterwards.
// If impatient, it goes on although the component cannot be told of the uninstall, which only leaves its images behind.
func (s *run) delete(ctx context.Context, p *pass.Pass, c *child, impatient bool) {
	if c.Object != nil && c.Operator != "" {
		marked := s.edit(ctx, p, c, "true", "metadata", "annotations", ownership.UninstallAnnotation)
		if !marked && !impatient {
			return
		}
	}
	switch {
	case c.Object == nil:
	case !c.isStanding():
		s.passStrategyOn(ctx, p, c)
	default:
		s.requestDeletion(ctx, p, c)
	}
}

// requestDeletion reports whether the request was accepted, and leaves in c what the API server holds afterwards.
func (s *run) requestDeletion(ctx context.Context, p *pass.Pass, c *child) bool {
	if !p.Delete(ctx, c.Object, kube.MindFinalizers(c.Object)) {
		return false
	}
	remaining := c.Empty()
	if found, err := kube.Get(ctx, s.live, c.APIKind(), client.ObjectKeyFromObject(c.Object), remaining); found {
		c.Object = remaining
	} else if p.Check(err) {
		c.Object = nil
	}
	return true
}

// passStrategyOn writes the strategy alone, since it must arrive even if the rest of the spec is refused.
func (s *run) passStrategyOn(ctx context.Context, p *pass.Pass, c *child) bool {
	return !c.GuardsWorkloads || s.edit(ctx, p, c, string(settings.UninstallStrategy(s.hc.Spec)), "spec", "uninstallStrategy")
}

// edit sets one field of a component, and reports whether that is done or the component is gone.
func (s *run) edit(ctx context.Context, p *pass.Pass, c *child, value string, path ...string) bool {
	edited := c.Object.DeepCopy()
	if !p.Check(unstructured.SetNestedField(edited.Object, value, path...)) {
		return false
	}
	result, done := p.Edit(ctx, apply.Edit{Before: c.Object, After: edited, Unlocked: true})
	if done {
		c.Object, _ = result.Object.(*unstructured.Unstructured)
	}
	return done
}

// release lets the HyperConverged go while components remain, and says so.
func (s *run) release(ctx context.Context, p *pass.Pass, reason, note string) {
	if s.stopMonitoring(ctx, p); s.letGo(ctx, p) {
		p.Event(s.regarding, nil, corev1.EventTypeWarning, reason, note)
	}
}

// letGo removes the finalizer, and reports whether it did.
func (s *run) letGo(ctx context.Context, p *pass.Pass) bool {
	released := p.Release(ctx, s.hc.Primary, hcov1.Finalizer)
	if trouble := p.Findings().Of(monitoring.Part).Join(); released && trouble.Found() {
		p.Event(s.regarding, nil, corev1.EventTypeWarning, "MonitoringOrphaned", trouble.Message)
	}
	if released && s.unsaved {
		p.Event(s.regarding, nil, corev1.EventTypeWarning, "SettingsLost", "The HyperConverged is gone, and "+s.whyUnsaved.Message)
	}
	return released
}
