package controller

import (
	"context"
	"strings"
	"time"

	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// isPaused also asks for a pass at the end of a pause that has one, since no event announces that.
func (s *run) isPaused(p *pass.Pass) bool {
	until, _ := time.Parse(time.RFC3339, s.ssp.Annotations[sspv1.AnnotationPausedUntil]) // Without one, the zero time has long passed.
	p.After(until.Sub(s.input.Now))
	return sspv1.IsPausedByHand(s.ssp) || until.After(s.input.Now)
}

// inspect takes the place of deploy during a pause. It writes nothing, and reports what is wrong and what is left unrepaired.
func (s *run) inspect(ctx context.Context, p *pass.Pass) {
	for _, op := range catalog.All {
		if s.presences.Switch(op) != operand.On {
			continue
		}
		observed, err := s.observe(ctx, s.cache, op)
		if !p.Check(err) {
			continue
		}
		plan := op.Plan(s.input, observed)
		s.report.AddOff(op.App.Name, plan.Off)
		p.Report(finding.List(plan.Findings).Of("")...) // What is wrong with an image stays as the last working pass found it.
		for _, want := range plan.Wants {
			s.inspectWant(ctx, p, op, want, observed)
		}
	}
}

func (s *run) inspectWant(ctx context.Context, p *pass.Pass, op operand.Operand, want operand.Want, observed operand.Observed) {
	ref := want.Ref()
	if !observed.Exists(ref) || observed.IsTerminating(ref) {
		reason := health.Paused
		if op.Prerequisite || want.Judge != nil { // Without the images' namespace or the validator, no machine can be made.
			reason = finding.Waiting
		}
		p.Report(finding.New(reason, "%s is missing or being deleted", ref))
		return
	}
	live := observed[ref]
	if ref.Kind.OnlyMetadata {
		live = ref.Kind.Empty()
		if found, err := kube.Get(ctx, s.cache, ref.Kind.Kind, ref.Key(), live); !p.Check(err) || !found {
			return
		}
	}
	if fields := p.Differences(want.Complete(), live); len(fields) > 0 {
		p.Report(finding.New(health.Paused, "%s differs in %s", ref, strings.Join(fields, ", ")))
	}
	if want.Judge != nil {
		p.Report(want.Judge(live)...)
	}
}
