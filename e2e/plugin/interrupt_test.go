package plugin

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/tools/sandbox"
)

// stuckRun is the plugin on a server that never answers, and a standard input that never ends.
type stuckRun struct {
	*exec.Cmd
	output harness.Transcript
	// asked is told of each request.
	asked chan struct{}
}

func startStuck(t *testing.T, answer http.HandlerFunc, args ...string) *stuckRun {
	t.Helper()
	root, err := sandbox.FindRoot()
	require.NoError(t, err)
	r := &stuckRun{asked: make(chan struct{}, 100)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		r.asked <- struct{}{}
		answer(w, req)
	}))
	t.Cleanup(server.Close)
	kubeconfig := write(t, "{apiVersion: v1, kind: Config}")
	ctx, cancel := context.WithTimeout(t.Context(), harness.Timeout)
	t.Cleanup(cancel)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "URL", server.URL)
	}
	// No limit of a single request may end the run in place of the one that is tested.
	args = append(args, "--kubeconfig="+kubeconfig, "--server="+server.URL, "--request-timeout=1h")
	r.Cmd = exec.CommandContext(ctx, filepath.Join(root, "bin", "kubectl-hco"), args...)
	r.Dir, r.Stdout, r.Stderr = t.TempDir(), &r.output, &r.output
	_, err = r.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, r.Start())
	return r
}

func hang(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() }

func (r *stuckRun) assertEnds(t *testing.T, text string, statuses ...int) {
	t.Helper()
	_ = r.Wait() // The status says it all.
	assert.Contains(t, statuses, r.ProcessState.ExitCode(), "%v: %s", r.Args, r.output.String())
	assert.Contains(t, r.output.String(), text, r.Args)
}

func TestEveryCommandEndsWhenItIsToldTo(t *testing.T) {
	t.Parallel()
	for i, command := range []string{
		"check", "install --releases-url=URL", "test", "takeover", "takeover --revert", "uninstall", "prune", "history", "rollback",
		"pause", "resume", "export", "status", "wait", "wait --image=fedora", "logs", "events", "dump", "version",
		"nodes", "drain a", "uncordon a", "failover a --powered-off",
	} {
		if i%2 == 0 {
			startStuck(t, hang, strings.Fields(command+" --timeout=100ms")...).assertEnds(t, "time ran out after 100ms", 1, 2) // It may not have asked yet.
			continue
		}
		run := startStuck(t, hang, strings.Fields(command)...)
		<-run.asked
		require.NoError(t, run.Process.Signal([]os.Signal{os.Interrupt, syscall.SIGTERM}[i/2%2]))
		run.assertEnds(t, "signal received", 1)
	}
	for _, command := range []string{"render -f -", "convert -f -", "diff -f -", "check -f -", "install --releases-url=URL -f -", "render -f URL", "images --releases-url=URL"} {
		startStuck(t, hang, strings.Fields(command+" --timeout=100ms")...).assertEnds(t, "time ran out after 100ms", 1)
	}
}
