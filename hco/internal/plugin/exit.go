package plugin

import (
	"context"
	"errors"
	"fmt"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
)

// The exit statuses, besides 0.
const (
	// exitNo is a clear answer that is not the hoped-for one: unhealthy, different or refused.
	exitNo = 1
	// exitUnreachable means that the cluster could not be asked, or would not answer a read.
	exitUnreachable = 2
	// exitUsage is a mistake in the command line or in a file.
	exitUsage = 3
)

// exit is an error with a status. Its cause is nil if the command has said all there is to say.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

func (e exit) Unwrap() error { return e.cause }

func refused(format string, args ...any) error {
	return exit{status: exitNo, cause: fmt.Errorf(format, args...)}
}

// failed gives its status to an error of the work on a cluster, or returns nil for nil. The error itself names the request.
func failed(err error) error {
	switch {
	case err == nil, errors.As(err, &exit{}):
		return err
	case cluster.GotNoAnswer(err):
		return exit{status: exitUnreachable, cause: fmt.Errorf("cannot ask the cluster: %w", err)}
	case plan.IsRefusal(err), errors.As(err, &plan.Unfinished{}), errors.As(err, &plan.WriteError{}):
		return exit{status: exitNo, cause: err}
	}
	return exit{status: exitUnreachable, cause: err}
}

// mistaken gives its status to an error about the user's input, or returns nil for nil. An input that was cut short is no mistake.
func mistaken(ctx context.Context, err error) error {
	switch {
	case err == nil, errors.As(err, &exit{}):
		return err
	case ctx.Err() != nil:
		return exit{status: exitNo, cause: err}
	}
	return exit{status: exitUsage, cause: err}
}
