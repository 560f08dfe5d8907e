package pass

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// Finish ends a pass, however it went: it stores the status that derive makes of the findings, and returns what
// Reconcile should. If the API server refuses that status as too large or as invalid, derive is asked again with
// a finding of reason StatusRefused, and must then leave out all but the essentials.
func Finish[S any](ctx context.Context, p *Pass, primary *Primary, derive func(finding.List) S) (reconcile.Result, error) {
	if primary.Stored == nil || errors.Is(ctx.Err(), context.Canceled) { // A process that is stopping has nothing to report.
		return p.Result()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), p.Timings().FinishTimeout)
	defer cancel()

	if p.carriesHealth() {
		p.reportWatches()
	}
	contest := p.writer.applier.StatusContest(primary.Kind, primary.Stored)
	p.note(apply.Result{Contest: contest}, nil)
	result, err := storeStatus(ctx, p, primary, derive)
	if isRefusal(err) {
		p.Report(finding.New(finding.StatusRefused, "%v", err))
		result, err = storeStatus(ctx, p, primary, derive)
	}
	p.note(result, err)
	if contest != nil && result.Contest == nil {
		p.After(firstRetry) // The fight that the status names has just been settled.
	}
	if updated, ok := result.Object.(*unstructured.Unstructured); ok && result.Outcome == apply.Updated {
		p.announceHealth(ctx, primary.Stored, updated)
		primary.Stored = updated
	}
	if result.Outcome != apply.Conflict {
		p.noteStored(err)
	}
	return p.requeue.Result()
}

// Result ends a pass that has no resource to report on, because that is gone or cannot be read.
func (p *Pass) Result() (reconcile.Result, error) {
	result, err := p.requeue.Result()
	p.noteStored(err)
	return result, err
}

// SetStatus stores the status of an object other than the pass's own resource, and reports whether that is done.
func SetStatus[S any](ctx context.Context, p *Pass, kind kube.Kind, obj client.Object, stored, next S) bool {
	return p.note(p.writer.applier.SetStatus(ctx, kind, obj, changed(&stored, &next)))
}

func storeStatus[S any](ctx context.Context, p *Pass, primary *Primary, derive func(finding.List) S) (apply.Result, error) {
	var next *S
	p.Do(ctx, func() { next = new(derive(p.findings)) })
	if next == nil {
		return apply.Result{}, errors.New("the status cannot be derived: " + p.findings[len(p.findings)-1].Message)
	}
	stored := new(S)
	if content, _ := primary.Stored.Object["status"].(map[string]any); decode.Into(content, stored) != nil {
		stored = nil // A status that cannot be read is written anew.
	}
	return p.writer.applier.SetStatus(ctx, primary.Kind, primary.Stored, changed(stored, next))
}

// changed returns next for apply.Applier.SetStatus, or nil if it is stored already.
func changed[S any](stored, next *S) any {
	if equality.Semantic.DeepEqual(stored, next) {
		return nil
	}
	return next
}

// isRefusal reports whether the API server objects to the status itself. No status code stands for etcd's limit.
func isRefusal(err error) bool {
	if err == nil {
		return false
	}
	tooLarge := strings.Contains(err.Error(), "request is too large") || strings.Contains(err.Error(), "message larger than max")
	return cmp.Or(tooLarge, apierrors.IsRequestEntityTooLargeError(err), apierrors.IsInvalid(err))
}
