package controller

import (
	"context"
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/monitoring"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/crdwatch"
)

// monitor keeps the objects that Prometheus needs. Trouble with them is a notice, and never a fault of the stack.
func (p *pass) monitor(ctx context.Context) {
	var errs []error
	for _, wanted := range monitoring.Objects(p.hc.HyperConverged) {
		switch {
		case p.prometheus[wanted.Needs].State() == crdwatch.Served:
			errs = append(errs, p.applyMonitoring(ctx, wanted.Intent))
		case wanted.Object.GetObjectKind().GroupVersionKind() != wanted.Needs.GroupVersionKind: // Or it goes with its kind.
			errs = append(errs, p.removeIfOurs(ctx, wanted.Object))
		}
	}
	if err := errors.Join(errs...); err != nil {
		p.notices = append(p.notices, conditions.New(hcov1.ConditionMonitoringReady, false, "ReconcileFailed", err.Error()))
		p.requeue.After(apply.ForeignRetry)
	}
}

func (p *pass) applyMonitoring(ctx context.Context, intent apply.Intent) error {
	result, err := p.applier.Apply(ctx, intent)
	p.requeue.After(result.RetryAfter)
	switch {
	case result.Outcome == apply.Foreign:
		return errors.New(apply.InTheWay(result.Name))
	case result.Contest != nil:
		return errors.New(result.Contest.String())
	}
	return err
}

func (p *pass) stopMonitoring(ctx context.Context) error {
	var errs []error
	for _, wanted := range monitoring.Objects(p.hc.HyperConverged) {
		errs = append(errs, p.removeIfOurs(ctx, wanted.Object))
	}
	return errors.Join(errs...)
}

// removeIfOurs reads into obj, and deletes it unless it is someone else's.
func (p *pass) removeIfOurs(ctx context.Context, obj client.Object) error {
	obj.SetLabels(nil)
	obj.SetAnnotations(nil)
	switch err := p.client.Get(ctx, client.ObjectKeyFromObject(obj), obj); {
	case apply.IsAbsent(err):
		return nil
	case err != nil:
		return fmt.Errorf("read %s: %w", obj.GetName(), err)
	case !component.Owner.Recognizes(obj):
		return nil
	}
	return p.applier.Delete(ctx, obj)
}
