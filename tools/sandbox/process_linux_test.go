package sandbox

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// processesFrom returns the command lines of the live processes that mention dir.
func processesFrom(dir string) []string {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	var found []string
	for _, path := range paths {
		if cmdline, _ := os.ReadFile(path); bytes.Contains(cmdline, []byte(dir)) {
			found = append(found, string(cmdline))
		}
	}
	return found
}

// withFakeAPIServer returns options with a real etcd, and a script for an API server.
// Their folder is the test's own, which tells their processes from all others.
func withFakeAPIServer(t *testing.T, script string) Options {
	t.Helper()
	opts, dir := testOptions(t), t.TempDir()
	require.NoError(t, os.Symlink(filepath.Join(opts.Binaries, etcd), filepath.Join(dir, etcd)))
	writeScript(t, filepath.Join(dir, apiServer), script)
	opts.Binaries = dir
	return opts
}

const neverReady = "while sleep 1; do :; done"

func bothRun(opts Options) func() bool {
	return func() bool { return len(processesFrom(filepath.Join(opts.Binaries, apiServer))) > 0 }
}

func assertAllEnd(t *testing.T, opts Options) {
	t.Helper()
	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.Empty(t, processesFrom(opts.Binaries))
	}, 10*time.Second, pollInterval)
}

func TestNoProcessSurvivesAFailedStart(t *testing.T) {
	opts := withFakeAPIServer(t, "echo unknown flag; exit 1")

	_, err := Start(t.Context(), opts)

	require.EqualError(t, err, "kube-apiserver exited (exit status 1); its log ends:\nunknown flag")
	assert.Empty(t, processesFrom(opts.Binaries))
}

func TestNoProcessSurvivesAnInterruptedStart(t *testing.T) {
	opts := withFakeAPIServer(t, neverReady)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		assert.Eventually(t, bothRun(opts), time.Minute, pollInterval)
	}()

	_, err := Start(ctx, opts)

	require.ErrorIs(t, err, context.Canceled)
	assertAllEnd(t, opts)
}

// The test runs itself again, to have a parent that it can kill.
func TestNoProcessSurvivesAKilledParent(t *testing.T) {
	const variable = "SANDBOX_TEST_BINARIES"
	if binaries := os.Getenv(variable); binaries != "" {
		_, err := Start(t.Context(), Options{Binaries: binaries, LogDir: t.TempDir()})
		t.Fatal("was not killed:", err)
	}

	opts := withFakeAPIServer(t, neverReady)
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), variable+"="+opts.Binaries, "TMPDIR="+t.TempDir())
	require.NoError(t, parent.Start())
	require.Eventually(t, bothRun(opts), time.Minute, pollInterval)

	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())

	assertAllEnd(t, opts)
}

func TestAProcessOutlivesTheThreadThatAskedForIt(t *testing.T) {
	cmd := command{name: "sleep", path: "sleep", args: []string{"60"}, logPath: filepath.Join(t.TempDir(), "log")}
	started := make(chan *Process)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
		p, err := cmd.start()
		assert.NoError(t, err)
		started <- p
	}()
	p := <-started
	require.NotNil(t, p)
	defer p.Kill()

	assert.Never(t, p.Exited, 500*time.Millisecond, pollInterval)
}
