package plan

import (
	"context"
	"time"
)

const (
	// cleanUpTime is for the request that cleans up after an interruption.
	cleanUpTime = 600 * time.Millisecond
	// exitTime is when a command that has been told to end is left behind.
	exitTime = 800 * time.Millisecond
)

// ForCleanUp returns a context that ends a little after ctx, for a request that must not be left out.
func ForCleanUp(ctx context.Context) (context.Context, context.CancelFunc) {
	return outlasting(ctx, cleanUpTime)
}

func outlasting(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(by, func() { cancel(context.Cause(ctx)) }) })
	return later, func() {
		stop()
		cancel(nil)
	}
}

// Abandonable calls work that may not heed a context, such as the read of a pipe. It leaves the work behind when ctx ends,
// so it is only for a program that is about to exit then.
func Abandonable[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return *new(T), context.Cause(ctx)
	}
}

// Bound runs a whole command. It returns within a second of the end of ctx, whatever the command is stuck in.
func Bound(ctx context.Context, command func() error) error {
	ctx, cancel := outlasting(ctx, exitTime)
	defer cancel()
	_, err := Abandonable(ctx, func() (any, error) { return nil, command() })
	return err
}
