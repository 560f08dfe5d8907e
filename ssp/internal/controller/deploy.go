package controller

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"keelson.dev/shared/apply"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// branch is one operand's share of a pass. It has a report of its own, so that operands can run side by side.
type branch struct {
	*pass
	op operand.Operand

	seen   operand.Observed
	claims []operand.Ref
	// undecided means that the operand has not said which of its objects are wanted.
	undecided bool
}

// deploy applies those of the operands that are on, and prunes what none of them claims.
// They run side by side, so that one whose requests are slow holds back no other.
func (p *pass) deploy(ctx context.Context, operands []operand.Operand) {
	var branches []*branch
	var running sync.WaitGroup
	for _, op := range operands {
		b := &branch{pass: p.fork(), op: op, seen: operand.Observed{}}
		branches = append(branches, b)
		running.Go(func() { b.deployOperand(ctx) })
		if op.Prerequisite {
			running.Wait()
		}
	}
	running.Wait()

	for _, b := range branches {
		p.join(b.pass)
	}
	if !p.report.Overtaken { // Or the plans rest on something that is no longer true.
		p.prune(ctx, operands, branches)
	}
}

func (b *branch) deployOperand(ctx context.Context) {
	switch b.presences.Switch(b.op) {
	case operand.Off:
		b.observeAbandoned(ctx, b.op, b.seen)
	case operand.Hold:
		b.undecided = true
	case operand.On:
		observed, err := b.observe(ctx, b.op)
		if err != nil {
			b.failed(health.RequestFailed, err)
			b.undecided = true
			return
		}
		plan := b.op.Plan(b.input(), observed)
		b.carryOut(ctx, b.op, plan)
		b.seen, b.claims = observed, plan.Claims()
	}
}

func (p *pass) prune(ctx context.Context, operands []operand.Operand, branches []*branch) {
	seen, claimed, undecided := operand.Observed{}, sets.New[operand.Ref](), sets.New[*operand.Kind]()
	for _, b := range branches {
		maps.Copy(seen, b.seen)
		claimed.Insert(b.claims...)
		if b.undecided {
			undecided.Insert(b.op.Owns...)
		}
	}

	p.removeNamed(ctx, operands, func(ref operand.Ref) bool { return seen[ref] != nil && !claimed.Has(ref) })
	p.sweep(ctx, func(kind *operand.Kind) ([]operand.Ref, error) {
		if undecided.Has(kind) {
			return nil, nil
		}
		return slices.DeleteFunc(seen.Ours(kind), claimed.Has), nil
	})
}

// observeAbandoned finds what an operand has left behind, of the kinds that are still there.
func (p *pass) observeAbandoned(ctx context.Context, op operand.Operand, seen operand.Observed) {
	for _, kind := range op.Owns {
		if err := p.observeCached(ctx, kind, seen); err != nil && !apply.IsAbsent(err) {
			p.failed(health.RequestFailed, err)
		}
	}
	if err := p.observeEach(ctx, p.cache, op.Named(p.settings), seen); err != nil {
		p.failed(health.RequestFailed, err)
	}
}

func (p *pass) carryOut(ctx context.Context, op operand.Operand, plan operand.Plan) {
	p.report.AddOff(op.Name(), plan.Off)
	p.requeue.After(plan.Recheck)
	p.report.Add(plan.Findings...)
	if slices.ContainsFunc(plan.Findings, func(f health.Finding) bool { return f.Reason == health.InTheWay }) {
		p.requeue.After(apply.ForeignRetry) // No watch covers what is not ours.
	}
	relabelErr := p.relabelImports(ctx, plan.Wants)
	if relabelErr != nil {
		p.failed(health.RequestFailed, relabelErr)
	}
	for _, want := range plan.Wants {
		if want.RelabelImports && relabelErr != nil {
			continue // Once the cron is written, no pass would try again.
		}
		if p.namespaceIsOpen(ctx, want.Object.GetNamespace()) && p.makeWayFor(ctx, want) {
			p.apply(ctx, want)
		}
	}
}

func (p *pass) apply(ctx context.Context, want operand.Want) {
	switch result, err := p.applier.Apply(ctx, want.Intent); {
	case err == nil:
		p.record(result)
		countWrite(want, result)
		if want.Judge != nil && result.Object != nil && result.Outcome != apply.Foreign {
			p.report.Add(want.Judge(result.Object)...)
		}
	case result.Outcome == apply.Missing:
		p.failed(blame(want, err, health.DeployFailed), err)
	default:
		p.failed(blame(want, err, health.RequestFailed), err)
	}
}

// cdiWebhookDown matches the API server's words for a webhook of CDI's that does not answer. No status code tells that apart.
var cdiWebhookDown = regexp.MustCompile(`failed calling webhook "[^"]*\.cdi\.kubevirt\.io"`)

// blame puts an error down to the user's template if the API server objects to what it says,
// and to CDI if its webhook is not up, as happens for a moment in each of its rollouts.
func blame(want operand.Want, err error, otherwise health.Reason) health.Reason {
	switch {
	case want.FromTemplate && (apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsForbidden(err)):
		return health.InvalidTemplate
	case cdiWebhookDown.MatchString(err.Error()):
		return health.WaitingForCDI
	}
	return otherwise
}

// namespaceIsOpen saves writes that are bound to be refused, and gives their one cause instead.
func (p *pass) namespaceIsOpen(ctx context.Context, name string) bool {
	if name == "" {
		return true
	}
	ref := operand.Namespace.Ref("", name)
	namespace, known := p.namespaces[name]
	if !known {
		var err error
		if namespace, err = p.readMetadata(ctx, ref); err != nil {
			p.failed(health.RequestFailed, err)
			return false
		}
		p.namespaces[name] = namespace
	}

	switch {
	case namespace == nil:
		p.found(health.Waiting, "%s does not exist", ref)
	case !namespace.GetDeletionTimestamp().IsZero():
		p.awaitDeletion(health.Waiting, ref.String(), namespace)
	default:
		return true
	}
	return false
}
