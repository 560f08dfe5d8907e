package controller

import (
	"cmp"
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/storage"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/pass"
)

// finish stores the status, whether the stack is being managed or deleted.
func (s *run) finish(ctx context.Context, p *pass.Pass) (ctrl.Result, error) {
	_, graceLeft := s.conversion.hasGivenUp()
	p.After(graceLeft)
	var crons *health.Crons
	if !s.deleting {
		var recheck time.Duration
		crons, recheck = s.crons.Describe(ctx)
		p.After(recheck)
	}
	return pass.Finish(ctx, p, s.hc.Primary, func(findings finding.List) hcov1.HyperConvergedStatus {
		input := s.healthInput(findings)
		if s.deleting {
			deletion := health.Deleting(input)
			p.After(deletion.Recheck)
			return health.Storable(s.hc.Status, s.hc.Wording().Status(deletion.Status))
		}
		input.Crons = crons
		status, recheck := health.Running(input)
		p.After(recheck)
		return s.paced(p, health.Storable(s.hc.Status, s.hc.Wording().Status(status)))
	})
}

// paced returns the stored status while the next may wait. Each step of each component would otherwise cost a write.
func (s *run) paced(p *pass.Pass, next hcov1.HyperConvergedStatus) hcov1.HyperConvergedStatus {
	if equality.Semantic.DeepEqual(s.hc.Status, next) {
		return next
	}
	if wait := p.Timings().ReportDelay - time.Since(s.lastReport); wait > 0 && health.IsMereProgress(s.hc.Status, next) {
		p.After(wait)
		return s.hc.Status
	}
	s.lastReport = time.Now()
	return next
}

func (s *run) healthInput(findings finding.List) health.Pass {
	input := health.Pass{Input: s.input, Pauses: s.pauses, Blocker: s.blocker, Limits: s.options.Limits, Now: time.Now()}
	input.HyperConverged = s.hc.HyperConverged // A pass that panicked may have no input.

	// Trouble with the golden images' crons, the StorageProfiles, the history or monitoring is told elsewhere, and is no fault of the stack.
	monitoringTrouble := findings.Of(monitoring.Part).Without(finding.Conflict)
	for _, f := range findings {
		switch {
		case f.Reason == finding.WatchFailed && monitoring.Watches(f.Object):
			monitoringTrouble = append(monitoringTrouble, f)
		case f.Reason == finding.WatchFailed && f.Object == history.Kind.Plural:
			f.Part = health.HistoryPart
			input.Findings = append(input.Findings, f)
		case f.Reason != finding.WatchFailed || f.Object != crons.Kind.Plural && f.Object != storage.ProfileKind.Plural:
			input.Findings = append(input.Findings, f)
		}
	}
	input.Notices = append(s.webhooks.Conditions(), health.HistoryConditions(input.Findings)...)
	if givenUp, _ := s.conversion.hasGivenUp(); givenUp {
		input.Notices = append(input.Notices, conditions.New(hcov1.ConditionConversionReady, false, "ConversionFailed",
			errNoConversion.Error()+": check that it runs with --conversion-port, and that the API server can reach that port"))
	}
	if trouble := monitoringTrouble.Join(); trouble.Found() {
		input.Notices = append(input.Notices, conditions.New(hcov1.ConditionMonitoringReady, false, "ReconcileFailed", trouble.Message))
	}

	for _, c := range s.children {
		if c.SpecChanged {
			s.specChanges[c.Kind] = input.Now
		}
		o := c.Observation
		o.LastSpecChange, o.Findings = s.specChanges[c.Kind], findings.Of(c.Kind)
		for i, ref := range s.accessories {
			if ref != nil && installed.Accessories[i].Part == c.Kind {
				o.Accessories = append(o.Accessories, *ref)
			}
		}
		input.Components = append(input.Components, o)
		if c.Unread { // A schedule that was chosen without seeing the SSP resource must not replace the one in use.
			input.Schedule = s.hc.Status.DataImportSchedule
		}
	}
	input.Components = input.Listed()
	return input
}

// ready is the readiness check. It reads the stored status, so that a standby replica agrees with the leader.
func (r *reconciler) ready(ctx context.Context) error {
	hc, err := stored.Get(ctx, r.cache.LastKnown(), r.key)
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	return cmp.Or(
		health.Ready(hc.HyperConverged, r.env.StatusCheck.Err(ctx), r.options.Limits, time.Now()),
		health.Starting(hc.HyperConverged, r.env.Version, r.expected, r.started, r.options.Limits, time.Now()))
}
