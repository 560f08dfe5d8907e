package sandbox

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
)

// group is some processes that end together, and the ports that they hold.
type group struct {
	logDir string
	ports  portSet

	mu        sync.Mutex
	killed    bool
	processes []*Process
}

// launch starts a process that kill will end.
func (g *group) launch(cmd command) (*Process, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.killed {
		return nil, fmt.Errorf("start %s: the sandbox has stopped", cmd.name)
	}
	cmd.logPath = filepath.Join(g.logDir, cmd.name+".log")
	p, err := cmd.start()
	if err != nil {
		return nil, err
	}
	g.processes = append(g.processes, p)
	return p, nil
}

// kill ends every process. Their state is thrown away, so a graceful end would only cost time.
func (g *group) kill() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.killed = true
	for _, p := range slices.Backward(g.processes) {
		p.Kill()
	}
	g.ports.release()
}

// err reports every process that has exited without being asked to.
func (g *group) err() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var errs []error
	for _, p := range g.processes {
		errs = append(errs, p.Err())
	}
	return errors.Join(errs...)
}
