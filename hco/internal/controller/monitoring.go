package controller

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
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
		case wanted.Outlasts:
			errs = append(errs, p.removeIfOurs(ctx, wanted.Object))
		}
	}
	if err := errors.Join(errs...); err != nil {
		p.noteMonitoringTrouble(err)
	}
}

func (p *pass) noteMonitoringTrouble(err error) {
	p.notices = append(p.notices, conditions.New(hcov1.ConditionMonitoringReady, false, "ReconcileFailed", err.Error()))
	p.requeue.After(apply.ForeignRetry)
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

func (p *pass) removeIfOurs(ctx context.Context, obj client.Object) error {
	if ours, err := p.readIfOurs(ctx, obj); !ours {
		return err
	}
	return p.applier.Delete(ctx, obj)
}
