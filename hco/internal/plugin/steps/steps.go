// Package steps runs the steps of a command that changes the cluster, and says what each is waiting for.
package steps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"keelson.dev/hco/internal/plugin/terminal"
)

const (
	retryInterval = 200 * time.Millisecond
	// patience is how long a step may fail before the user is told why.
	patience = 3 * time.Second
)

// Step is one thing to do.
type Step struct {
	What    string
	Details []string
	// Do is called until it succeeds, so an error may only say what it waits for.
	Do func(context.Context) error
}

// Refusal is an error that trying again will not clear. It says what to do.
type Refusal struct{ error }

// Refuse returns a Refusal.
func Refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// IsRefusal reports whether err is or wraps a Refusal.
func IsRefusal(err error) bool { return errors.As(err, &Refusal{}) }

// Run takes the steps in order, until one is refused or ctx ends.
func Run(ctx context.Context, progress io.Writer, all []Step) error {
	for i, step := range all {
		fmt.Fprintf(progress, "[%d/%d] %s\n", i+1, len(all), terminal.Text(step.What))
		if err := Await(ctx, progress, step.Do); err != nil {
			return fmt.Errorf("step %d is not finished: %w", i+1, err)
		}
	}
	return nil
}

// Await calls do until it succeeds, is refused or ctx ends. It prints each new reason for waiting.
func Await(ctx context.Context, progress io.Writer, do func(context.Context) error) error {
	var last error
	for start, told := time.Now(), ""; ; {
		switch err := do(ctx); {
		case err == nil, IsRefusal(err), apierrors.IsInvalid(err), apierrors.IsUnauthorized(err):
			return err
		case ctx.Err() == nil || last == nil: // The deadline says less than the error before it.
			last = err
		}
		interval := retryInterval
		if time.Since(start) > patience {
			interval = time.Second // A long wait, such as for an import, must not load the API server.
			if last.Error() != told {
				told = last.Error()
				fmt.Fprintln(progress, "  waiting:", terminal.Text(told))
			}
		}
		select {
		case <-ctx.Done():
			return last
		case <-time.After(interval):
		}
	}
}
