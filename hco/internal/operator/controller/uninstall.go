package controller

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/workloads"
)

// uninstall deletes all components or none. It waits for them on the watches, and then lets the HyperConverged go.
func (s *run) uninstall(ctx context.Context, p *pass.Pass) {
	if s.hc.Annotations[hcov1.AnnotationAbandonUninstall] == "true" {
		s.abandon(ctx, p)
		return
	}
	if slices.ContainsFunc(s.children, (*child).isStanding) && !p.Check(s.confirmSpec()) { // The user may just have called it off.
		s.unconfirmed = true
		return
	}
	s.blocker = s.findBlocker(ctx, p)
	s.deleting = !s.blocker.Found() || s.hasBegun()
	if !s.deleting {
		s.manage(ctx, p) // The stack still runs its users' workloads, so it is still repaired.
		return
	}
	s.measureGracePeriod(ctx, p)
	if !s.blocker.Found() {
		s.deleteComponents(ctx, p)
	}
	if deletion := health.Deleting(s.healthInput(p.Findings())); deletion.Release {
		s.endUninstall(ctx, p, deletion)
	}
}

// hasBegun reports whether an earlier pass has asked for a deletion.
func (s *run) hasBegun() bool { return health.UninstallHasBegun(s.healthInput(nil)) }

func (s *run) deleteComponents(ctx context.Context, p *pass.Pass) {
	impatient := health.UninstallIsOlderThan(s.healthInput(nil), s.options.Limits.FailureGrace)
	s.eachChild(ctx, p, func(c *child, p *pass.Pass) {
		s.delete(ctx, p, c, impatient)
		if c.isGone() {
			s.removeAccessories(ctx, p, c.Kind)
		}
	})
}

// endUninstall removes what must outlast the components, and then the finalizer.
func (s *run) endUninstall(ctx context.Context, p *pass.Pass, deletion health.Deletion) {
	if left := s.graceLeft(); s.unsaved && left > 0 { // The only copy of the settings is worth a short wait.
		p.After(left)
		return
	}
	if len(deletion.Orphans) > 0 {
		s.orphan(ctx, p, "ComponentsOrphaned", "No longer waiting: "+strings.Join(deletion.Orphans, "; "))
		return
	}
	// The alerts go last, since one of them is about an uninstall that hangs.
	inventoryGone := takenover.Remove(ctx, p, s.live, s.hc.Namespace)
	alertsGone := s.stopMonitoring(ctx, p)
	if inventoryGone && alertsGone || deletion.Overdue {
		s.release(ctx, p)
	}
}

// abandon is for a user who wants to keep everything, so the only copy of the settings must not go.
func (s *run) abandon(ctx context.Context, p *pass.Pass) {
	s.restoreGuards(ctx, p)
	if !s.unsaved {
		s.orphan(ctx, p, "UninstallAbandoned", "The components stay. 'kubectl hco rollback' makes the HyperConverged again, with its settings")
		return
	}
	s.blocker, s.deleting = s.whyUnsaved, s.hasBegun()
	s.postpone()
}

// restoreGuards takes RemoveWorkloads back from the components that stay. A refusal does not hold the user's way out up.
func (s *run) restoreGuards(ctx context.Context, p *pass.Pass) {
	for _, c := range s.children {
		if !c.GuardsWorkloads || !c.isStanding() || c.strategy() != api.RemoveWorkloads {
			continue
		}
		restored := c.setField(ctx, p, string(api.BlockUninstallIfWorkloadsExist), "spec", "uninstallStrategy")
		if !restored {
			p.Event(s.regarding, nil, corev1.EventTypeWarning, "GuardNotRestored", c.Kind+" keeps the uninstallStrategy RemoveWorkloads, since it cannot be edited")
		}
	}
}

// measureGracePeriod looks only once, and the status keeps the result: the slowest virtual machine
// is gone before KubeVirt is, and its allowance must not go with it.
func (s *run) measureGracePeriod(ctx context.Context, p *pass.Pass) {
	c := s.children[slices.IndexFunc(s.children, func(c *child) bool { return c.Kind == component.KubeVirtKind })]
	c.GracePeriodSeconds = health.StoredLine(s.hc.Status, c.Kind).GracePeriodSeconds
	if c.GracePeriodSeconds != nil || c.Object == nil {
		return
	}
	if c.isStanding() && !s.blocker.Found() && settings.UninstallStrategy(s.hc.Spec) != api.RemoveWorkloads {
		c.GracePeriodSeconds = new(int64(0)) // The guard has just found no machine.
		return
	}
	longest, err := workloads.LongestGracePeriod(ctx, s.live)
	if p.Check(err) {
		c.GracePeriodSeconds = new(int64(longest.Seconds()))
	}
}

// delete requests the component's deletion, and leaves in c what the API server holds afterwards.
// If impatient, it goes on although the component cannot be told of the uninstall, which only leaves its images behind.
func (s *run) delete(ctx context.Context, p *pass.Pass, c *child, impatient bool) {
	if c.Object != nil && c.Operator != "" {
		isTold := c.setField(ctx, p, "true", "metadata", "annotations", ownership.UninstallAnnotation)
		if !isTold && !impatient {
			return
		}
	}
	switch {
	case c.isStanding():
		s.requestDeletion(ctx, p, c)
	case c.isTerminating(): // A change of strategy is the user's way out of a deletion that is blocked.
		s.passStrategyOn(ctx, p, c)
	}
}

// requestDeletion reports whether the request was accepted, and leaves in c what the API server holds afterwards.
func (s *run) requestDeletion(ctx context.Context, p *pass.Pass, c *child) bool {
	if !p.Delete(ctx, c.Object, finalizer.DeletePreconditions(c.Object)) {
		return false
	}
	remaining := c.Empty()
	found, err := kube.Get(ctx, s.cache, c.APIKind(), client.ObjectKeyFromObject(c.Object), remaining) // The cache has the reply.
	if found {
		c.Object = remaining
	} else if p.Check(err) {
		c.Object = nil
	}
	return true
}

// passStrategyOn writes the strategy alone, since it must arrive even if the rest of the spec is refused.
func (s *run) passStrategyOn(ctx context.Context, p *pass.Pass, c *child) bool {
	strategy := settings.UninstallStrategy(s.hc.Spec)
	if !c.GuardsWorkloads || c.strategy() == strategy {
		return true
	}
	return p.Check(s.confirmSpec()) && c.setField(ctx, p, string(strategy), "spec", "uninstallStrategy")
}

func (c *child) strategy() api.UninstallStrategy {
	strategy, _, _ := unstructured.NestedString(c.Object.Object, "spec", "uninstallStrategy")
	return api.UninstallStrategy(strategy)
}

// setField sets one field of a component, and reports whether that is done or the component is gone.
func (c *child) setField(ctx context.Context, p *pass.Pass, value string, path ...string) bool {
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

// orphan lets the HyperConverged go while components remain, and says so.
func (s *run) orphan(ctx context.Context, p *pass.Pass, reason, note string) {
	s.stopMonitoring(ctx, p)
	if s.release(ctx, p) {
		p.Event(s.regarding, nil, corev1.EventTypeWarning, reason, note)
	}
}

// release removes the finalizer, and reports whether it did.
func (s *run) release(ctx context.Context, p *pass.Pass) bool {
	released := finalizer.Remove(ctx, p, s.hc.Primary, hcov1.Finalizer)
	if trouble := p.Findings().Of(monitoring.Part).Join(); released && trouble.Found() {
		p.Event(s.regarding, nil, corev1.EventTypeWarning, "MonitoringOrphaned", trouble.Message)
	}
	if released && s.unsaved {
		p.Event(s.regarding, nil, corev1.EventTypeWarning, "SettingsLost", "The HyperConverged is gone, and "+s.whyUnsaved.Message)
	}
	return released
}
