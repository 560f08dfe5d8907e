// Package plan changes a cluster from outside. A plan is a pure function from a snapshot to the steps that remain, and
// the [Runner] asks it afresh in each round. So it does not matter who did what, or whether an earlier run was cut short.
package plan

import (
	"errors"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
)

// Step is one thing that remains to be done. One with nothing to write, to await or to report is finished.
type Step struct {
	// What says what it does. For a step about one Object, that is a verb, and Note follows the object's name.
	What    string
	Object  client.Object
	Note    string
	Details []string

	// Writes are sent in order, until one fails.
	Writes []Write
	// Awaits says what only others can do. It counts once there is nothing to write.
	Awaits string
	// Err ends the run when the step's turn comes.
	Err error

	// Concurrent lets it go ahead of the steps before it.
	Concurrent bool
	// Once names a step whose effect no snapshot shows. It is finished when this run has sent its writes.
	Once string
	// IsFinal, if set, says which errors of its writes no retry will clear. By default, those are the invalid ones.
	IsFinal func(error) bool
}

func (s Step) String() string {
	if s.Object == nil {
		return s.What
	}
	return s.What + " " + cluster.NameOf(s.Object) + s.Note
}

// Until returns the step, waiting for a reason unless that is nil. A [Refusal] ends the run.
func (s Step) Until(reason error) Step {
	if IsRefusal(reason) {
		s.Err = reason
	} else if reason != nil {
		s.Awaits = reason.Error()
	}
	return s
}

// IsFinished reports whether nothing is left of it.
func (s Step) IsFinished() bool { return len(s.Writes) == 0 && s.Awaits == "" && s.Err == nil }

// Stop returns the plan of a run that cannot go on.
func Stop(err error) []Step { return []Step{{Err: err}} }

// Remaining drops the finished steps at the front. A later one may look finished only because its turn has not come.
func Remaining(steps []Step) []Step {
	for len(steps) > 0 && steps[0].IsFinished() {
		steps = steps[1:]
	}
	return steps
}

// Refusal is an error that trying again will not clear. It says what to do.
type Refusal struct{ error }

func (r Refusal) Unwrap() error { return r.error }

// Refuse returns a Refusal.
func Refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// IsRefusal reports whether err is or wraps a Refusal.
func IsRefusal(err error) bool { return errors.As(err, &Refusal{}) }

// FirstUnfinished returns the first of the stages of one step that has something left, under that step's name.
func FirstUnfinished(what string, stages ...Step) (step Step) {
	if remaining := Remaining(stages); len(remaining) > 0 {
		step = remaining[0]
	}
	step.What, step.Details = what, nil
	for _, stage := range stages {
		step.Details = append(step.Details, stage.Details...)
	}
	return step
}
