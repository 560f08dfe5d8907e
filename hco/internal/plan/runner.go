package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"keelson.dev/hco/internal/cluster"
)

const (
	// patience is how long a step may wait before the user is told why.
	patience = time.Second
	// firstRetry doubles up to lastRetry while the same writes are needed, since they fail or something undoes them.
	firstRetry, lastRetry = 100 * time.Millisecond, 5 * time.Second
)

// Runner takes the steps of plans.
type Runner struct {
	Client *cluster.Client
	// Progress is given a line for each step that begins, and for each new reason to wait.
	Progress func(line string)
}

// Unfinished is the error of a run whose context has ended.
type Unfinished struct {
	error
	// Steps remain, as of the last snapshot.
	Steps []Step
}

func (u Unfinished) Unwrap() error { return u.error }

// Run goes on until no step is left, one fails for good, or ctx ends.
func (r Runner) Run(ctx context.Context, query cluster.Query, plan func(cluster.Snapshot) []Step) error {
	return r.Follow(ctx, func(ctx context.Context, c *cluster.Client) ([]Step, error) {
		s, err := query.Observe(ctx, c)
		if err != nil {
			return nil, err
		}
		return plan(s), nil
	})
}

// Await is Run for a command that only waits. Any error of check but a [Refusal] says what it waits for.
func (r Runner) Await(ctx context.Context, check func(context.Context, *cluster.Client) error) error {
	return r.Follow(ctx, func(ctx context.Context, c *cluster.Client) ([]Step, error) { return nil, check(ctx, c) })
}

// run is the state of one.
type run struct {
	Runner
	steps []Step
	// taken holds the names of the steps that are taken once, and attempts counts how often the same writes were needed.
	taken    sets.Set[string]
	attempts map[string]int

	// number and total say where the run is, and since says when it came there.
	number, total int
	announced     string
	since         time.Time
	reason        error
	told          string
}

// Follow is Run for a plan that rests on something other than a snapshot.
// It waits on what its watches tell. They may lag, so it writes and ends only on what the API server has just said.
func (r Runner) Follow(ctx context.Context, look func(context.Context, *cluster.Client) ([]Step, error)) error {
	ctx, stopWatches := context.WithCancel(ctx)
	defer stopWatches()
	watcher := cluster.NewWatcher(r.Client)
	run := &run{Runner: r, taken: sets.New[string](), attempts: map[string]int{}, since: time.Now()}

	for isFresh := true; ; {
		steps, err := look(ctx, watcher.Client)
		if ctx.Err() != nil {
			return run.unfinished(ctx, err)
		}
		reason := run.update(steps, err)
		switch {
		case reason != nil:
			run.waitFor(reason)
			watcher.Wait(ctx)
			isFresh = false
		case !isFresh:
			watcher.Forget()
			isFresh = true
		case len(run.steps) == 0:
			return nil
		case run.steps[0].Err != nil:
			return run.steps[0].Err
		default:
			if err := run.write(ctx); err != nil {
				return err
			}
			watcher.Forget()
		}
	}
}

// update takes in the result of a look. It returns why there is nothing to do but wait, or nil.
func (r *run) update(steps []Step, err error) error {
	if IsRefusal(err) || apierrors.IsUnauthorized(err) {
		steps = Stop(err)
	} else if err != nil {
		return err
	}
	r.steps = Remaining(slices.DeleteFunc(steps, func(s Step) bool { return r.taken.Has(s.Once) }))
	if len(r.steps) == 0 || r.steps[0].Err != nil || len(r.ready()) > 0 {
		return nil
	}
	r.announce()
	return errors.New(r.steps[0].Awaits)
}

// ready returns the steps whose writes can be sent now.
func (r *run) ready() (ready []Step) {
	for i, step := range r.steps {
		if len(step.Writes) > 0 && (i == 0 || step.Concurrent) {
			ready = append(ready, step)
		}
	}
	return ready
}

// write returns only an error that is final. After any other, the next snapshot tells what to do.
func (r *run) write(ctx context.Context) error {
	r.announce()
	var failures []error
	var attempt strings.Builder
	for _, step := range r.ready() {
		fmt.Fprintln(&attempt, step, step.Writes[0].What)
		err := Send(ctx, r.Client, step.Writes...)
		switch {
		case err == nil && step.Once != "":
			r.taken.Insert(step.Once)
		case ctx.Err() != nil:
			return r.unfinished(ctx, err)
		case err != nil && isFinal(step, err):
			return err
		}
		failures = append(failures, err)
	}
	if err := errors.Join(failures...); err != nil {
		r.waitFor(err)
	}
	if repeats := r.attempts[attempt.String()]; repeats > 0 {
		cluster.Sleep(ctx, min(firstRetry<<min(repeats-1, 10), lastRetry))
	}
	r.attempts[attempt.String()]++
	return nil
}

func isFinal(step Step, err error) bool {
	if IsRefusal(err) || apierrors.IsUnauthorized(err) {
		return true
	}
	if step.IsFinal != nil {
		return step.IsFinal(err)
	}
	return apierrors.IsInvalid(err)
}

// announce passes over the steps about single objects, of which there may be hundreds.
func (r *run) announce() {
	step := r.steps[0]
	if step.Object != nil || step.What == r.announced {
		return
	}
	r.number = max(r.number+1, r.total-len(r.steps)+1)
	r.total = r.number + len(r.steps) - 1
	r.announced, r.since, r.reason, r.told = step.What, time.Now(), nil, ""
	r.Progress(fmt.Sprintf("[%d/%d] %s", r.number, r.total, step.What))
}

func (r *run) waitFor(reason error) {
	r.reason = reason
	if time.Since(r.since) >= patience && reason.Error() != r.told {
		r.told = reason.Error()
		r.Progress("  waiting: " + r.told)
	}
}

// unfinished prefers the last reason for waiting to the error of a request that was cut short, which says less.
func (r *run) unfinished(ctx context.Context, cutShort error) error {
	err := context.Cause(ctx)
	if r.number > 0 {
		err = fmt.Errorf("step %d is not finished: %w", r.number, err)
	}
	switch {
	case r.reason != nil:
		err = fmt.Errorf("%w: %w", err, r.reason)
	case cutShort != nil && r.steps == nil:
		err = cutShort
	}
	return Unfinished{err, r.steps}
}
