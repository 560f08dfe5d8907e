package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/health"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/workloads"
)

// uninstall deletes all components or none, and waits for them on the watches.
func (r *reconciler) uninstall(ctx context.Context, hc stored.HyperConverged, children []*child) (ctrl.Result, error) {
	if !slices.Contains(hc.Finalizers, hcov1.Finalizer) {
		return ctrl.Result{}, nil
	}
	if hc.Annotations[hcov1.AnnotationAbandonUninstall] == "true" {
		return r.release(ctx, hc, "UninstallAbandoned", "The components stay, for the next HyperConverged to adopt")
	}

	var requeue manager.Requeue
	if blocker, err := r.findBlocker(ctx, hc, children); blocker != "" {
		requeue.OnError(err)
		return r.manage(ctx, hc, children, blocker, &requeue)
	}
	inParallel(children, func(c *child) {
		if c.Object != nil {
			c.Err = r.delete(ctx, hc, c)
		}
	})

	deletion := health.Deleting(r.pass(hc, children))
	switch {
	case deletion.Release && len(deletion.Orphans) > 0:
		return r.release(ctx, hc, "ComponentsOrphaned", "No longer waiting: "+strings.Join(deletion.Orphans, "; "))
	case deletion.Release:
		return manager.Retry(finalizer.Remove(ctx, r.client, hc.Raw, hcov1.Finalizer))
	}
	requeue.After(deletion.Recheck)
	return r.finish(ctx, hc, children, deletion.Status, &requeue)
}

// findBlocker returns why nothing may be deleted, or "". The error, if any, is worth retrying.
func (r *reconciler) findBlocker(ctx context.Context, hc stored.HyperConverged, children []*child) (string, error) {
	// With every deletion requested it is too late to guard anything, and the kinds are going away.
	if !slices.ContainsFunc(children, (*child).standing) {
		return "", nil
	}
	if component.UninstallStrategy(hc.Spec) != api.RemoveWorkloads {
		found, err := workloads.Find(ctx, r.client, workloads.All()...)
		if err != nil {
			return health.Blocked(err), err
		}
		if len(found) > 0 {
			return health.BlockedByWorkloads(found), nil
		}
	}

	refusals := make([]error, len(children))
	inParallel(children, func(c *child) {
		refusals[slices.Index(children, c)] = r.rehearseDeletion(ctx, hc, c)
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
func (r *reconciler) rehearseDeletion(ctx context.Context, hc stored.HyperConverged, c *child) error {
	if !c.standing() {
		return c.Err
	}
	if err := r.passStrategyOn(ctx, hc, c); err != nil {
		return err
	}
	return r.applier.Delete(ctx, c.Object, client.DryRunAll)
}

// delete requests the component's deletion, and leaves in c what the API server holds afterwards.
func (r *reconciler) delete(ctx context.Context, hc stored.HyperConverged, c *child) error {
	if !c.standing() {
		return r.passStrategyOn(ctx, hc, c)
	}
	if err := r.applier.Delete(ctx, c.Object.DeepCopy()); err != nil {
		return err
	}
	err := r.client.Get(ctx, client.ObjectKeyFromObject(c.Object), c.Object)
	if apply.IsAbsent(err) {
		c.Object = nil
		return nil
	}
	return err
}

// passStrategyOn writes the strategy alone, since it must arrive even if the rest of the spec is refused.
func (r *reconciler) passStrategyOn(ctx context.Context, hc stored.HyperConverged, c *child) error {
	wanted := string(component.UninstallStrategy(hc.Spec))
	if actual, _, _ := unstructured.NestedString(c.Object.Object, "spec", "uninstallStrategy"); !c.GuardsWorkloads || actual == wanted {
		return nil
	}
	updated := c.Object.DeepCopy()
	if err := unstructured.SetNestedField(updated.Object, wanted, "spec", "uninstallStrategy"); err != nil {
		return err
	}
	if err := r.client.Patch(ctx, updated, client.MergeFrom(c.Object)); err != nil && !apply.IsAbsent(err) {
		return fmt.Errorf("pass uninstallStrategy on to %s: %w", apply.Name(c.Kind, c.Object), err)
	}
	c.Object = updated
	return nil
}

// release lets the HyperConverged go while components remain, and says so.
func (r *reconciler) release(ctx context.Context, hc stored.HyperConverged, reason, note string) (ctrl.Result, error) {
	if err := finalizer.Remove(ctx, r.client, hc.Raw, hcov1.Finalizer); err != nil {
		return manager.Retry(err)
	}
	r.event(hc, nil, corev1.EventTypeWarning, reason, note)
	return ctrl.Result{}, nil
}
