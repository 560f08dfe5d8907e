package plugin

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
)

// background is a run of the plugin that the test answers as the cluster would.
type background struct {
	cmd            *exec.Cmd
	ended, printed chan struct{}

	mu  sync.Mutex
	out bytes.Buffer
}

func start(t *testing.T, c *harness.Cluster, args ...string) *background {
	t.Helper()
	b := &background{cmd: c.PluginCommand(args...), ended: make(chan struct{}), printed: make(chan struct{}, 1)}
	b.cmd.Stdout, b.cmd.Stderr = b, b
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

func (b *background) Write(text []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	select {
	case b.printed <- struct{}{}:
	default:
	}
	return b.out.Write(text)
}

func (b *background) output() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.out.String()
}

// await waits until the run has printed the text, and fails if it ends without.
func (b *background) await(t *testing.T, text string) {
	t.Helper()
	for timeout := time.After(harness.Timeout); !strings.Contains(b.output(), text); {
		select {
		case <-b.printed:
			continue
		case <-b.ended:
		case <-timeout:
		}
		require.True(t, strings.Contains(b.output(), text), "%q is not in:\n%s", text, b.output())
	}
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
