package harness

import (
	"bytes"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/kindenv"
)

// Output is what a program has left behind.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Transcript collects what a program prints, and can be read while that runs.
type Transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *Transcript) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(text)
}

func (t *Transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// PluginCommand prepares a run of kubectl-hco as the cluster's administrator.
func (c *Cluster) PluginCommand(args ...string) *exec.Cmd {
	dir := filepath.Join(c.root, "bin")
	if _, local := c.backend.(*sandboxBackend); !local {
		dir = kindenv.BuildDir(c.root)
	}
	return exec.CommandContext(c.ctx, filepath.Join(dir, "kubectl-hco"), append([]string{"--kubeconfig=" + c.Kubeconfig()}, args...)...)
}

// Plugin runs kubectl-hco to its end, with the given standard input.
func (c *Cluster) Plugin(stdin string, args ...string) Output {
	c.t.Helper()
	return c.run(c.PluginCommand(args...), stdin)
}

func (c *Cluster) run(cmd *exec.Cmd, stdin string) Output {
	c.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(c.t, err)
	}
	return Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

// Kubeconfig is the path of the administrator's kubeconfig.
func (c *Cluster) Kubeconfig() string { return c.backend.kubeconfig() }
