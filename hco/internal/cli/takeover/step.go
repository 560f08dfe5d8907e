package takeover

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"keelson.dev/hco/internal/cli/terminal"
)

const (
	retryInterval = 200 * time.Millisecond
	// patience is how long a step may fail before the user is told why.
	patience = 3 * time.Second
)

// Plan is what a run will do.
type Plan struct {
	Steps []Step
	// Diff is what changes in the HyperConverged and in its components.
	Diff string
	// Warnings are for the user to act on.
	Warnings []string
}

// Step is one thing to do.
type Step struct {
	What    string
	Details []string
	// do is called until it succeeds, so an error may only say what it waits for.
	do func(context.Context) error
}

// Refusal is an error that trying again will not clear. It says what to do.
type Refusal struct{ error }

func refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// add leaves out a step that has no object to work on.
func (p *Plan) add(what string, list objects, do func(context.Context) error) {
	if len(list) > 0 {
		p.Steps = append(p.Steps, Step{What: what, Details: list.names(), do: do})
	}
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// Run takes the steps in order, until one is refused or ctx ends.
func (p Plan) Run(ctx context.Context, progress io.Writer) error {
	for i, step := range p.Steps {
		fmt.Fprintf(progress, "[%d/%d] %s\n", i+1, len(p.Steps), terminal.Text(step.What))
		if err := step.run(ctx, progress); err != nil {
			return fmt.Errorf("step %d is not finished: %w", i+1, err)
		}
	}
	return nil
}

func (s Step) run(ctx context.Context, progress io.Writer) error {
	var last error
	for start, told := time.Now(), ""; ; {
		switch err := s.do(ctx); {
		case err == nil, errors.As(err, &Refusal{}), apierrors.IsInvalid(err), apierrors.IsUnauthorized(err):
			return err
		case ctx.Err() == nil || last == nil: // The deadline says less than the error before it.
			last = err
		}
		if last.Error() != told && time.Since(start) > patience {
			told = last.Error()
			fmt.Fprintln(progress, "  waiting:", terminal.Text(told))
		}
		select {
		case <-ctx.Done():
			return last
		case <-time.After(retryInterval):
		}
	}
}
