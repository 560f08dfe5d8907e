package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/health"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/workloads"
)

// uninstall deletes all components or none, and waits for them on the watches.
func (p *pass) uninstall(ctx context.Context) {
	if !slices.Contains(p.hc.Finalizers, hcov1.Finalizer) {
		return
	}
	if p.hc.Annotations[hcov1.AnnotationAbandonUninstall] == "true" {
		p.letGo(ctx, "UninstallAbandoned", "The components stay, for the next HyperConverged to adopt")
		return
	}
	if blocker, err := p.findBlocker(ctx); blocker != "" {
		p.requeue.OnError(err)
		p.manage(ctx, blocker)
		return
	}

	p.measureGracePeriod(ctx)
	p.inParallel(func(c *child) {
		if c.Object != nil {
			c.Err = p.delete(ctx, c)
		}
		c.Err = cmp.Or(c.Err, p.removePriorityClass(ctx, c))
	})
	switch deletion := health.Deleting(p.healthInput()); {
	case deletion.Release && len(deletion.Orphans) > 0:
		p.letGo(ctx, "ComponentsOrphaned", "No longer waiting: "+strings.Join(deletion.Orphans, "; "))
	case deletion.Release:
		p.finish(ctx, deletion)
	default:
		p.requeue.After(deletion.Recheck)
		p.report(ctx, deletion.Status)
	}
}

// measureGracePeriod looks only once, and the status keeps the result: the slowest virtual machine
// is gone before KubeVirt is, and its allowance must not go with it.
func (p *pass) measureGracePeriod(ctx context.Context) {
	c := p.children[slices.IndexFunc(p.children, func(c *child) bool { return c.Kind == component.KubeVirtKind })]
	for _, line := range p.hc.Status.Components {
		if line.Name == c.Kind {
			c.GracePeriodSeconds = line.GracePeriodSeconds
		}
	}
	if c.GracePeriodSeconds != nil || c.Object == nil {
		return
	}
	longest, err := workloads.LongestGracePeriod(ctx, p.client)
	if p.requeue.OnError(err); err == nil {
		c.GracePeriodSeconds = new(int64(longest.Seconds()))
	}
}

// findBlocker returns why nothing may be deleted, or "". The error, if any, is worth retrying.
func (p *pass) findBlocker(ctx context.Context) (string, error) {
	// With every deletion requested it is too late to guard anything, and the kinds are going away.
	if !slices.ContainsFunc(p.children, (*child).standing) {
		return "", nil
	}
	if component.UninstallStrategy(p.hc.Spec) != api.RemoveWorkloads {
		found, err := workloads.Find(ctx, p.client, workloads.All()...)
		if err != nil {
			return health.Blocked(err), err
		}
		if len(found) > 0 {
			return health.BlockedByWorkloads(found), nil
		}
	}

	refusals := make([]error, len(p.children))
	p.inParallel(func(c *child) {
		refusals[slices.Index(p.children, c)] = p.rehearseDeletion(ctx, c)
	})
	if err := errors.Join(refusals...); err != nil {
		return health.Blocked(err), err
	}
	return "", nil
}

func (c *child) standing() bool {
	return c.Object != nil && c.Object.GetDeletionTimestamp() == nil
}

// rehearseDeletion lets the component's own admission refuse, while everything is still in place.
func (p *pass) rehearseDeletion(ctx context.Context, c *child) error {
	if !c.standing() {
		return c.Err
	}
	if err := p.passStrategyOn(ctx, c); err != nil {
		return err
	}
	return p.applier.Delete(ctx, c.Object, client.DryRunAll)
}

// delete requests the component's deletion, and leaves in c what the API server holds afterwards.
func (p *pass) delete(ctx context.Context, c *child) error {
	if !c.standing() {
		return p.passStrategyOn(ctx, c)
	}
	if err := p.applier.Delete(ctx, c.Object.DeepCopy()); err != nil {
		return err
	}
	err := p.client.Get(ctx, client.ObjectKeyFromObject(c.Object), c.Object)
	if apply.IsAbsent(err) {
		c.Object = nil
		return nil
	}
	return err
}

// passStrategyOn writes the strategy alone, since it must arrive even if the rest of the spec is refused.
func (p *pass) passStrategyOn(ctx context.Context, c *child) error {
	wanted := string(component.UninstallStrategy(p.hc.Spec))
	if actual, _, _ := unstructured.NestedString(c.Object.Object, "spec", "uninstallStrategy"); !c.GuardsWorkloads || actual == wanted {
		return nil
	}
	updated := c.Object.DeepCopy()
	if err := unstructured.SetNestedField(updated.Object, wanted, "spec", "uninstallStrategy"); err != nil {
		return err
	}
	if err := p.client.Patch(ctx, updated, client.MergeFrom(c.Object)); err != nil && !apply.IsAbsent(err) {
		return fmt.Errorf("pass uninstallStrategy on to %s: %w", apply.Name(c.Kind, c.Object), err)
	}
	c.Object = updated
	return nil
}

// finish ends the uninstall. The alerts go last, since one of them is about an uninstall that hangs,
// and they are left behind rather than hold it up for long.
func (p *pass) finish(ctx context.Context, deletion health.Deletion) {
	err := p.stopMonitoring(ctx)
	if err != nil && !deletion.Overdue {
		p.noteMonitoringTrouble(err)
		p.report(ctx, health.Deleting(p.healthInput()).Status)
		return
	}
	p.release(ctx, err)
}

// letGo releases the HyperConverged while components remain, and says so.
func (p *pass) letGo(ctx context.Context, reason, note string) {
	if p.release(ctx, p.stopMonitoring(ctx)) {
		p.event(nil, corev1.EventTypeWarning, reason, note)
	}
}

// release removes the finalizer, and reports whether it did. monitoringErr says why alerts are left behind, if they are.
func (p *pass) release(ctx context.Context, monitoringErr error) bool {
	err := finalizer.Remove(ctx, p.client, p.hc.Raw, hcov1.Finalizer)
	p.requeue.OnError(err)
	if err == nil && monitoringErr != nil {
		p.event(nil, corev1.EventTypeWarning, "MonitoringOrphaned", monitoringErr.Error())
	}
	return err == nil
}
