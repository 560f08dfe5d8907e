package sandbox

import (
	"context"
	"fmt"
	"time"
)

// step runs slow work under a title, and adds dots to show that it goes on.
func (f fetcher) step(title string, work func() error) error {
	f.report("%s ", title)
	start := time.Now()
	done := make(chan error)
	go func() { done <- work() }()
	for tick := time.Tick(2 * time.Second); ; {
		select {
		case <-tick:
			f.report(".")
		case err := <-done:
			if err != nil {
				f.report(" failed\n")
				return err
			}
			f.report(" done (%s)\n", time.Since(start).Round(time.Second))
			return nil
		}
	}
}

func (f fetcher) runStep(ctx context.Context, title string, cmd command) error {
	return f.step(title, func() error { return cmd.run(ctx) })
}

func (f fetcher) report(format string, args ...any) {
	_, _ = fmt.Fprintf(f.progress, format, args...)
}
