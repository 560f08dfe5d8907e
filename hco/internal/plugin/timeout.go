package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

// timeoutFlag gives a command the flag --timeout. With a default of 0, there is no limit unless the user sets one.
func timeoutFlag(cmd *cobra.Command, usual time.Duration) {
	cmd.Flags().Duration("timeout", usual, "How long the whole command may take")
}

// timeLimit ends a command when its --timeout has passed. A limit that the user has given holds to the letter,
// and a default one yields to what the command knows.
type timeLimit struct {
	end      context.CancelCauseFunc
	length   time.Duration
	isGiven  bool
	deadline time.Time
	timer    *time.Timer
}

func (l *timeLimit) start(cmd *cobra.Command) error {
	l.length, _ = cmd.Flags().GetDuration("timeout") // Every command has it.
	l.isGiven = cmd.Flags().Changed("timeout")
	if l.isGiven && l.length <= 0 {
		return errors.New("--timeout must be above zero")
	}
	l.restart()
	return nil
}

func (l *timeLimit) restart() {
	if l.length > 0 {
		cause := fmt.Errorf("time ran out after %s (--timeout)", l.length)
		l.deadline, l.timer = time.Now().Add(l.length), time.AfterFunc(l.length, func() { l.end(cause) })
	}
}

// suspend stops a default limit while the user reads a plan. The function that it returns starts the limit anew.
func (l *timeLimit) suspend() (resume func()) {
	if l.isGiven || l.timer == nil {
		return func() {}
	}
	l.timer.Stop()
	return l.restart
}

// extend starts a default limit anew, and adds to it.
func (l *timeLimit) extend(by time.Duration) {
	defer l.suspend()()
	l.length += by
}
