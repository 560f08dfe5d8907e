package controller

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/operand"
)

// changeCheck is how often an operand that is done looks for news, while another is still at work.
const changeCheck = 20 * time.Millisecond

// outcome is what came of one operand in a pass.
type outcome struct {
	// off says why the operand has nothing to do, if that is so.
	off string
	// unwanted are its objects that its plan does not claim.
	unwanted []operand.Ref
}

// deploy applies those of the operands that are on, and prunes what they do not claim.
func (s *run) deploy(ctx context.Context, p *pass.Pass, operands []operand.Operand) {
	s.settled = s.settled.under(s.ssp)
	var unwanted []operand.Ref
	for _, prerequisites := range []bool{true, false} {
		stage := slices.DeleteFunc(slices.Clone(operands), func(op operand.Operand) bool { return op.Prerequisite != prerequisites })
		for i, o := range s.deploySideBySide(ctx, p, stage) {
			s.report.AddOff(stage[i].App.Name, o.off)
			unwanted = append(unwanted, o.unwanted...)
		}
	}
	if len(unwanted) == 0 || p.Findings().Has(finding.Conflict) { // After a conflict, the plans rest on something that is no longer true.
		return
	}
	s.removeNamed(ctx, p, operands, func(ref operand.Ref) bool { return slices.Contains(unwanted, ref) })
	s.sweep(ctx, p, func(kind *operand.Kind) ([]operand.Ref, error) {
		return slices.DeleteFunc(slices.Clone(unwanted), func(ref operand.Ref) bool { return ref.Kind != kind }), nil
	})
}

// deploySideBySide goes on repairing the operands with a few named objects until the others are done,
// since a thousand images can take a while.
func (s *run) deploySideBySide(ctx context.Context, p *pass.Pass, operands []operand.Operand) []outcome {
	var firstRound sync.WaitGroup
	firstRound.Add(len(operands))
	whileAtWork, finish := context.WithCancel(ctx)
	go func() {
		firstRound.Wait()
		finish()
	}()

	outcomes := make([]outcome, len(operands))
	p.Each(ctx, len(operands), func(i int, p *pass.Pass) {
		var attempt *pass.Pass
		var view *cache.View
		run := func() {
			attempt, view, outcomes[i] = p.Branch(), s.cache.NewView(), outcome{} // After a panic, nothing of it is pruned.
			attempt.Do(ctx, func() { outcomes[i], view = s.deployOperand(ctx, attempt, view, operands[i]) })
		}
		run()
		firstRound.Done()
		if len(operands[i].Owns) == 0 {
			wait.Until(func() {
				if view.HasChanged() {
					run()
				}
			}, changeCheck, whileAtWork.Done())
		}
		p.Merge(attempt)
	})
	return outcomes
}

// deployOperand also returns the view that its outcome rests on, which is an earlier one if that still holds.
func (s *run) deployOperand(ctx context.Context, p *pass.Pass, view *cache.View, op operand.Operand) (outcome, *cache.View) {
	switch s.presences.Switch(op) {
	case operand.Hold:
		return outcome{}, view
	case operand.Off:
		return outcome{unwanted: op.Unwanted(s.settings, s.observeAbandoned(ctx, p, op), operand.Plan{})}, view
	case operand.On:
	}
	if last, holds := s.settled.lookUp(op); holds {
		return last.outcome, last.view
	}
	observed, err := s.observe(ctx, view, op)
	if !p.Check(err) {
		return outcome{}, view
	}
	plan := op.Plan(s.input, observed)
	result := outcome{off: plan.Off, unwanted: op.Unwanted(s.settings, observed, plan)}
	plan.Wants = s.settled.pending(plan.Wants, observed)
	s.tendImports(ctx, p, view, observed)
	s.carryOut(ctx, p, view, plan, observed)

	if p.IsSettled() && len(result.unwanted) == 0 {
		s.settled.recordOperand(op, result, view)
	}
	return result, view
}

func (s *run) carryOut(ctx context.Context, p *pass.Pass, reader client.Reader, plan operand.Plan, observed operand.Observed) {
	p.After(plan.Recheck)
	p.Report(plan.Findings...)
	if finding.List(plan.Findings).Has(finding.InTheWay) {
		p.After(p.Timings().Recheck) // No watch covers what is not ours.
	}
	mislabelled, closed := s.relabelImports(ctx, p, plan.Wants, observed), closedNamespaces(ctx, p, reader, plan.Wants)
	for _, stage := range plan.Stages() {
		p.Each(ctx, len(stage), func(i int, p *pass.Pass) {
			// Once a cron is written, no pass would try again to relabel its imports.
			if want := stage[i]; !mislabelled.Has(want.Ref()) && !closed.Has(want.Object.GetNamespace()) {
				s.apply(ctx, p, want)
			}
		})
	}
}

func (s *run) apply(ctx context.Context, p *pass.Pass, want operand.Want) {
	if !s.deleteReplaced(ctx, p, want) {
		return
	}
	result, done := p.Rewording(blame(want)).Apply(ctx, want.Complete())
	countWrite(want, result)
	if want.FromResourceAlone && done && result.Contest == nil && result.RetryAfter == 0 {
		s.settled.recordObject(want.Ref(), result.Object)
	}
	if want.Judge != nil && result.Object != nil && result.Outcome != apply.Foreign {
		p.Report(want.Judge(result.Object)...)
	}
}

// closedNamespaces saves the writes that are bound to be refused, and gives their one cause instead.
func closedNamespaces(ctx context.Context, p *pass.Pass, reader client.Reader, wants []operand.Want) sets.Set[string] {
	closed := sets.New[string]()
	for _, want := range wants {
		closed.Insert(want.Object.GetNamespace())
	}
	for _, name := range sets.List(closed.Delete("")) {
		ref := operand.Namespace.Ref("", name)
		switch namespace, err := kube.GetMetadata(ctx, reader, ref.Kind.Kind, ref.Key()); {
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
