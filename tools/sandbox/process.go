package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	startTimeout = 2 * time.Minute
	pollInterval = 50 * time.Millisecond
	errorLines   = 20 // how much of a log an error quotes
)

// command describes a process to start.
type command struct {
	name    string
	path    string
	args    []string
	env     []string
	logPath string
}

// Process is a child process whose output goes to a log file.
type Process struct {
	command command
	cmd     *exec.Cmd
	asked   atomic.Bool // to exit, while it still ran
	exited  chan struct{}
}

func (c command) start() (*Process, error) {
	log, err := os.OpenFile(c.logPath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := exec.Command(c.path, c.args...)
	cmd.Env = c.env
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = childAttributes()

	p := &Process{command: c, cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the thread that forked ends, and Go ends
		// threads at times. Holding this one ties the signal to the death of the whole program.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.exited)

		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // the outcome is in cmd.ProcessState
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", c.name, err)
	}
	return p, nil
}

// run runs the command to its end, or kills it when the context is done.
func (c command) run(ctx context.Context) error {
	p, err := c.start()
	if err != nil {
		return err
	}
	return p.waitExit(ctx)
}

// Name is the name of the process in errors and of its log.
func (p *Process) Name() string { return p.command.name }

// PID is the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// LogPath is the file that takes the process's output.
func (p *Process) LogPath() string { return p.command.logPath }

// LogTail returns the last n lines of the log.
func (p *Process) LogTail(n int) string {
	log, err := os.ReadFile(p.LogPath())
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// Exited tells whether the process has ended, for whatever reason.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// Err is non-nil if the process has exited without being asked to, and quotes its log.
func (p *Process) Err() error {
	if !p.Exited() || p.asked.Load() {
		return nil
	}
	return p.exitError()
}

// Stop sends SIGTERM and waits, killing the process when the context is done.
// Anything but a clean exit is an error.
func (p *Process) Stop(ctx context.Context) error {
	p.askToExit(syscall.SIGTERM)
	return p.waitExit(ctx)
}

// Kill sends SIGKILL and waits until the process is gone.
func (p *Process) Kill() {
	p.askToExit(syscall.SIGKILL)
	<-p.exited
}

// Freeze suspends the process until thaw is called. It may exit after that, as an operator does that has lost its Lease.
func (p *Process) Freeze() (thaw func()) {
	p.askToExit(syscall.SIGSTOP)
	return func() { p.askToExit(syscall.SIGCONT) }
}

func (p *Process) askToExit(sig syscall.Signal) {
	if !p.Exited() {
		p.asked.Store(true)
		_ = signalChild(p.cmd.Process, sig) // fails only if it has just exited
	}
}

func (p *Process) waitExit(ctx context.Context) error {
	select {
	case <-ctx.Done():
		p.Kill()
		return fmt.Errorf("killed %s: %w", p.Name(), ctx.Err())
	case <-p.exited:
		if !p.cmd.ProcessState.Success() {
			return p.exitError()
		}
		return nil
	}
}

// waitUntil polls until check passes. It gives up as soon as the process exits.
func (p *Process) waitUntil(ctx context.Context, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return p.exitError()
		case <-ctx.Done():
			return fmt.Errorf("wait for %s: %w; last seen: %w", p.Name(), ctx.Err(), err)
		case <-time.After(pollInterval):
		}
	}
}

func (p *Process) exitError() error {
	return fmt.Errorf("%s exited (%s); its log ends:\n%s", p.Name(), p.cmd.ProcessState, p.LogTail(errorLines))
}

// cleanEnv is the environment of the sandbox's processes. It inherits next to nothing, because
// variables such as KUBECONFIG, OPERATOR_* and ETCD_* would change what they do.
func cleanEnv(extra ...string) []string {
	env := []string{} // to os/exec, nil means "inherit everything"
	for _, name := range []string{"PATH", "TMPDIR", "TZ", "GOCOVERDIR"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return append(env, extra...)
}
