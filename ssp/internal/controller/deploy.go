package controller

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// outcome is what came of one operand in a pass.
type outcome struct {
	op   operand.Operand
	seen operand.Observed
	plan operand.Plan
	// decided means that the operand has said which of its objects are wanted.
	decided bool
}

// deploy applies those of the operands that are on, and prunes what none of them claims.
func (s *run) deploy(ctx context.Context, p *pass.Pass, operands []operand.Operand) {
	outcomes := make([]outcome, len(operands))
	for _, prerequisites := range []bool{true, false} {
		p.Each(ctx, len(operands), func(i int, p *pass.Pass) {
			if operands[i].Prerequisite == prerequisites {
				outcomes[i].op = operands[i] // A panic leaves it undecided.
				outcomes[i] = s.deployOperand(ctx, p, operands[i])
			}
		})
	}
	for _, o := range outcomes {
		s.report.AddOff(o.op.App.Name, o.plan.Off)
	}
	if !p.Findings().Has(finding.Conflict) { // Or the plans rest on something that is no longer true.
		s.prune(ctx, p, operands, outcomes)
	}
}

func (s *run) deployOperand(ctx context.Context, p *pass.Pass, op operand.Operand) outcome {
	switch s.presences.Switch(op) {
	case operand.Off:
		return outcome{op: op, seen: s.observeAbandoned(ctx, p, op), decided: true}
	case operand.On:
		if observed, err := s.observe(ctx, op); p.Check(err) {
			plan := op.Plan(s.input, observed)
			s.carryOut(ctx, p, plan)
			s.pinImages(ctx, p, observed)
			return outcome{op: op, seen: observed, plan: plan, decided: true}
		}
	case operand.Hold:
	}
	return outcome{op: op}
}

func (s *run) prune(ctx context.Context, p *pass.Pass, operands []operand.Operand, outcomes []outcome) {
	seen, claimed, undecided := operand.Observed{}, sets.New[operand.Ref](), sets.New[*operand.Kind]()
	for _, o := range outcomes {
		maps.Copy(seen, o.seen)
		claimed.Insert(o.plan.Claims()...)
		if !o.decided {
			undecided.Insert(o.op.Owns...)
		}
	}
	s.removeNamed(ctx, p, operands, func(ref operand.Ref) bool { return seen.IsOurs(ref) && !claimed.Has(ref) })
	s.sweep(ctx, p, func(kind *operand.Kind) ([]operand.Ref, error) {
		if undecided.Has(kind) {
			return nil, nil
		}
		return slices.DeleteFunc(seen.Ours(kind), claimed.Has), nil
	})
}

func (s *run) carryOut(ctx context.Context, p *pass.Pass, plan operand.Plan) {
	p.After(plan.Recheck)
	p.Report(plan.Findings...)
	if finding.List(plan.Findings).Has(finding.InTheWay) {
		p.After(apply.ForeignRetry) // No watch covers what is not ours.
	}
	relabelled, closed := s.relabelImports(ctx, p, plan.Wants), s.closedNamespaces(ctx, p, plan.Wants)
	for _, stage := range plan.Stages() {
		p.Each(ctx, len(stage), func(i int, p *pass.Pass) {
			// Once a cron is written, no pass would try again to relabel its imports.
			if want := stage[i]; (relabelled || !want.RelabelImports) && !closed.Has(want.Object.GetNamespace()) {
				s.apply(ctx, p, want)
			}
		})
	}
}

func (s *run) apply(ctx context.Context, p *pass.Pass, want operand.Want) {
	if !s.deleteReplaced(ctx, p, want) {
		return
	}
	result, _ := p.Rewording(blame(want)).Apply(ctx, want.Intent)
	countWrite(want, result)
	if want.Judge != nil && result.Object != nil && result.Outcome != apply.Foreign {
		p.Report(want.Judge(result.Object)...)
	}
}

// cdiWebhookDown matches the API server's words for a webhook of CDI's that does not answer. No status code tells that apart.
var cdiWebhookDown = regexp.MustCompile(`failed calling webhook "[^"]*\.cdi\.kubevirt\.io"`)

// blame puts a failed write down to the user's template if the API server objects to what that says,
// and to CDI if its webhook is not up, as happens for a moment in each of its rollouts.
func blame(want operand.Want) func(finding.Finding, error) finding.Finding {
	return func(f finding.Finding, err error) finding.Finding {
		switch {
		case err == nil:
		case cdiWebhookDown.MatchString(err.Error()):
			f.Reason = health.WaitingForCDI
		case want.Image != "" && isRefusal(err):
			f.Reason = health.InvalidTemplate
		}
		f.Part = want.Image
		return f
	}
}

// isRefusal reports whether the API server, or a webhook with a status code of its own choosing, will not have an object.
func isRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err) ||
		apierrors.IsRequestEntityTooLargeError(err) || strings.Contains(err.Error(), `webhook "`)
}

// closedNamespaces saves the writes that are bound to be refused, and gives their one cause instead.
func (s *run) closedNamespaces(ctx context.Context, p *pass.Pass, wants []operand.Want) sets.Set[string] {
	closed := sets.New[string]()
	for _, want := range wants {
		closed.Insert(want.Object.GetNamespace())
	}
	for _, name := range sets.List(closed.Delete("")) {
		ref := operand.Namespace.Ref("", name)
		switch namespace, err := s.readMetadata(ctx, ref); {
		case !p.Check(err):
		case namespace == nil:
			p.Report(finding.New(finding.Waiting, "%s does not exist", ref))
		case kube.Deleting(namespace):
			p.AwaitDeletion(finding.Waiting, ref.String(), namespace)
		default:
			closed.Delete(name)
		}
	}
	return closed
}
