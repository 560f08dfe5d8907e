package controller

import (
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/manager"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// overtakenRetry gives the cache time to catch up.
const overtakenRetry = 200 * time.Millisecond

// pass is one Reconcile. Its steps record trouble here and carry on, so that one failure holds back
// nothing else.
type pass struct {
	*reconciler
	ssp *resource

	presences  operand.Presences
	namespaces map[string]client.Object // Those read so far. A missing one is nil.
	// pollersLinger is set once a wait for CDI has timed out, so that many replacements do not each wait.
	pollersLinger bool

	report  health.Report
	requeue manager.Requeue
}

func (r *reconciler) newPass(ssp *resource) *pass {
	return &pass{reconciler: r, ssp: ssp, presences: operand.Presences{}, namespaces: map[string]client.Object{}}
}

// fork returns a pass over the same resource with nothing to report yet, for another goroutine.
func (p *pass) fork() *pass {
	forked := p.newPass(p.ssp)
	forked.presences = p.presences
	return forked
}

// join takes over what a forked pass has to report.
func (p *pass) join(forked *pass) {
	p.report.Merge(forked.report)
	p.requeue.Merge(forked.requeue)
}

func (p *pass) input() operand.Input {
	return operand.Input{Settings: p.settings, SSP: p.ssp.SSP, Now: time.Now()}
}

func (p *pass) found(reason health.Reason, format string, args ...any) {
	p.report.Add(health.Findingf(reason, format, args...))
}

// failed records an error. A conflict is no failure, only news that the next pass will have.
func (p *pass) failed(reason health.Reason, err error) {
	if apierrors.IsConflict(err) {
		p.overtaken()
		return
	}
	p.found(reason, "%v", err)
	p.requeue.OnError(err)
}

func (p *pass) overtaken() {
	p.report.Overtaken = true
	p.requeue.After(overtakenRetry)
}

// awaitDeletion names an object that is being deleted, and what holds it.
func (p *pass) awaitDeletion(reason health.Reason, name string, obj client.Object) {
	if finalizers := obj.GetFinalizers(); len(finalizers) > 0 {
		p.found(reason, "%s is being deleted, and waits for finalizers %s", name, strings.Join(finalizers, ", "))
	} else {
		p.found(reason, "%s is being deleted", name)
	}
	p.requeue.After(apply.ForeignRetry) // If it has lost its labels, no watch will see it go.
}

// record notes what came of applying an intent.
func (p *pass) record(result apply.Result) {
	p.requeue.After(result.RetryAfter)
	if result.Contest != nil {
		p.report.Contests = append(p.report.Contests, result.Contest.String())
	}
	switch result.Outcome {
	case apply.Foreign:
		p.found(health.InTheWay, "%s", apply.InTheWay(result.Name))
	case apply.Terminating:
		p.awaitDeletion(health.Waiting, result.Name, result.Object)
	case apply.Stale:
		p.overtaken()
	default:
		// Repairs and fights do not move health.
	}
}
