// Package pass is the one way to write a controller. It is the only code that writes, deletes or stores a status.
//
// A pass loads its resource, observes the cluster, lets pure functions decide, writes what they return, and
// finishes. No step stops it: each records its trouble as a finding, from which the status is derived.
//
//	p := r.writer.Begin(req)
//	widget, primary := pass.Load[Widget](ctx, p, r.cache, widgetKind)
//	if primary == nil {
//		return p.Result()
//	}
//	p.Do(ctx, func() {
//		for _, intent := range decide(widget, observe(ctx, p)) {
//			p.Apply(ctx, intent)
//		}
//	})
//	return pass.Finish(ctx, p, primary, func(findings finding.List) WidgetStatus { return statusOf(widget, findings) })
package pass

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/timing"
)

// maxParallel bounds the goroutines of one call of Each.
const maxParallel = 16

// Client is the operators' cache.
type Client interface {
	apply.Client
	// Failures returns the watches that keep failing.
	Failures() []cache.Failure
}

// Options describe a writer.
type Options struct {
	// Name tells a program's writers apart in its metrics. A writer without one has none.
	Name   string
	Client Client
	Owner  ownership.Owner
	// Events is needed by a pass that records any.
	Events events.EventRecorder
	// StatusCheck is set if the passes are over the operator's own resource, whose status is its health.
	StatusCheck *StatusCheck
	Timings     timing.Timings
}

// Writer holds what outlasts a pass, above all the write budget.
type Writer struct {
	Options
	applier *apply.Applier
}

// NewWriter returns a writer, which any number of controllers may share.
func NewWriter(options Options) (*Writer, error) {
	w := &Writer{Options: options, applier: apply.NewApplier(options.Client, options.Owner, options.Timings)}
	if options.Name == "" {
		return w, nil
	}
	return w, w.applier.RegisterMetrics(options.Name)
}

// Pass is one Reconcile, or a view of one. A goroutine needs one of its own, from Each.
type Pass struct {
	writer *Writer
	key    client.ObjectKey
	// reword is applied to each finding, with the error behind it, if any.
	reword func(finding.Finding, error) finding.Finding
	*record
}

// record is what the views of a pass have to tell.
type record struct {
	findings finding.List
	requeue  Requeue
	ignored  bool
}

// Begin starts a pass over the requested resource.
func (w *Writer) Begin(req reconcile.Request) *Pass {
	return &Pass{writer: w, key: req.NamespacedName, reword: func(f finding.Finding, _ error) finding.Finding { return f }, record: &record{}}
}

// Rewording returns a view of the pass whose findings go through reword, with the error behind each, if any.
// One that reword leaves without a reason is dropped.
func (p *Pass) Rewording(reword func(finding.Finding, error) finding.Finding) *Pass {
	view := *p
	view.reword = func(f finding.Finding, err error) finding.Finding { return p.reword(reword(f, err), err) }
	return &view
}

// For returns a view of the pass whose findings are about a part of the resource.
func (p *Pass) For(part string) *Pass {
	return p.Rewording(func(f finding.Finding, _ error) finding.Finding {
		f.Part = part
		return f
	})
}

// As returns a view of the pass that writes through another writer.
func (p *Pass) As(w *Writer) *Pass {
	view := *p
	view.writer = w
	return &view
}

// Ignore says that the resource is not the one that the operator serves. Its trouble is then not the operator's.
func (p *Pass) Ignore() { p.ignored = true }

// IsIgnored reports whether Ignore has been called.
func (p *Pass) IsIgnored() bool { return p.ignored }

// Timings returns those of the pass's writer.
func (p *Pass) Timings() timing.Timings { return p.writer.Timings }

// Findings returns those recorded so far.
func (p *Pass) Findings() finding.List { return p.findings }

// Report records findings. It asks for no further pass, so it suits what an event will mend.
func (p *Pass) Report(findings ...finding.Finding) {
	for _, f := range findings {
		p.add(f, nil)
	}
}

// After asks for a pass within d. Zero asks for none.
func (p *Pass) After(d time.Duration) { p.requeue.After(d) }

// Check records an error, and reports whether there was none. A conflict is no failure, only news for the next pass.
func (p *Pass) Check(err error) bool {
	if err != nil {
		p.fail(finding.RequestFailed, "", err)
	}
	return err == nil
}

func (p *Pass) fail(reason finding.Reason, object string, err error) {
	if apierrors.IsConflict(err) {
		reason = finding.Conflict
	}
	p.add(finding.Finding{Reason: reason, Object: object, Message: err.Error()}, err)
	if held, isHeld := errors.AsType[apply.HeldError](err); isHeld {
		p.requeue.After(held.Wait)
	} else {
		p.requeue.OnError(err)
	}
}

func (p *Pass) add(f finding.Finding, cause error) {
	if f = p.reword(f, cause); f.Found() {
		p.findings = append(p.findings, f)
	}
}

// Do runs a step, and turns a panic into a finding, so that the pass still finishes.
func (p *Pass) Do(ctx context.Context, step func()) {
	defer func() {
		if cause := recover(); cause != nil {
			err := fmt.Errorf("internal error: %v", cause)
			log.FromContext(ctx).Error(err, "Observed a panic", "stack", string(debug.Stack()))
			p.Check(err)
		}
	}()
	step()
}

// Each runs n steps side by side, so that one whose requests are slow holds back no other.
// Their findings are recorded in the order of the steps.
func (p *Pass) Each(ctx context.Context, n int, step func(i int, p *Pass)) {
	branches, next := make([]*Pass, n), make(chan int)
	var workers sync.WaitGroup
	for range min(n, maxParallel) {
		workers.Go(func() {
			for i := range next {
				branches[i].Do(ctx, func() { step(i, branches[i]) })
			}
		})
	}
	for i := range branches {
		branches[i] = p.Branch()
		next <- i
	}
	close(next)
	workers.Wait()
	for _, branch := range branches {
		p.Merge(branch)
	}
}

// Branch returns a view of the pass with a record of its own, which counts only once it is merged.
func (p *Pass) Branch() *Pass {
	branch := *p
	branch.record = &record{}
	return &branch
}

// Merge adds what a branch has recorded.
func (p *Pass) Merge(branch *Pass) {
	p.findings = append(p.findings, branch.findings...)
	p.requeue.Merge(branch.requeue)
}

// IsSettled reports whether the pass has found nothing so far, and has asked for no other.
func (p *Pass) IsSettled() bool {
	return len(p.findings) == 0 && p.requeue.after == 0 && len(p.requeue.errs) == 0
}
