package plugin

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
)

// background is a run of the plugin that the test answers as the cluster would.
type background struct {
	c     *harness.Cluster
	cmd   *exec.Cmd
	ended chan struct{}
	out   harness.Transcript
}

func start(t *testing.T, c *harness.Cluster, args ...string) *background {
	t.Helper()
	b := &background{c: c, cmd: c.PluginCommand(args...), ended: make(chan struct{})}
	b.cmd.Stdout, b.cmd.Stderr = &b.out, &b.out
	require.NoError(t, b.cmd.Start())
	go func() {
		defer close(b.ended)
		_ = b.cmd.Wait() // The status says it all.
	}()
	t.Cleanup(func() {
		_ = b.cmd.Process.Kill() // It may have ended.
		<-b.ended
	})
	return b
}

func (b *background) output() string { return b.out.String() }

// await waits until the run has printed the text, and fails if it ends without.
func (b *background) await(t *testing.T, text string) {
	t.Helper()
	defer func() { require.Contains(t, b.output(), text) }() // After a timeout too, to show what it has printed.
	b.c.Poll(text, func() bool {
		select {
		case <-b.ended:
			return true
		default:
			return strings.Contains(b.output(), text)
		}
	})
}

func (b *background) status() int {
	<-b.ended
	return b.cmd.ProcessState.ExitCode()
}

func (b *background) interrupt(t *testing.T) int {
	t.Helper()
	require.NoError(t, b.cmd.Process.Signal(os.Interrupt))
	return b.status()
}
