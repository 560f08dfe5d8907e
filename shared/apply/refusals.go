package apply

import (
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	// A refused write waits a little less than its controller's own back-off, so only a pass that an event starts is held.
	firstRefusalHold = 80 * time.Millisecond

	// A conflict is news, and no failure, until it has recurred this often and for Timings.LastingConflict.
	freeConflicts = 3
)

// refusal is a run of failed writes with one goal.
type refusal struct {
	goal, attempt digest
	err           error
	count         int
	since, retry  time.Time
}

// HeldError repeats the refusal of a write that was not sent again, because its retry is not due.
type HeldError struct {
	error
	Wait time.Duration
}

func (e HeldError) Unwrap() error { return e.error }

// heldBack returns the last refusal of the same write, if that was too recent to try again.
func (b *budget) heldBack(w write, now time.Time) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r := b.refusals[w.subject]; r != nil && r.goal == w.goal && r.attempt == w.attempt && now.Before(r.retry) {
		return HeldError{r.err, r.retry.Sub(now)}
	}
	return nil
}

// refused notes a failed write, and returns the error to report. A conflict that lasts is no longer one.
func (b *budget) refused(w write, err error, now time.Time) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	r := b.refusals[w.subject]
	if r == nil || r.goal != w.goal || b.isForgotten(r, now) {
		r = &refusal{goal: w.goal, since: now}
		b.refusals[w.subject] = r
	}
	r.attempt, r.count = w.attempt, r.count+1
	// The hold grows with the refusal's age too, since a controller that is busy with many failures counts slowly.
	hold := max(firstRefusalHold<<min(r.count-1, 16), now.Sub(r.since))
	r.err, r.retry = err, now.Add(min(hold, b.MaxRefusalHold+b.failing(w.kind, now)*b.RefusalInterval))
	switch {
	case !apierrors.IsConflict(err):
	case r.count <= freeConflicts:
		r.retry = now
	case now.Sub(r.since) >= b.LastingConflict:
		r.err = fmt.Errorf("every attempt ends in a conflict: %s", err.Error())
	}
	b.sweep(now)
	return r.err
}

func (b *budget) failing(kind string, now time.Time) (count time.Duration) {
	for s, r := range b.refusals {
		if s.kind == kind && !b.isForgotten(r, now) {
			count++
		}
	}
	return count
}

func (b *budget) isForgotten(r *refusal, now time.Time) bool {
	return now.Sub(r.retry) > b.RepairMemory
}
