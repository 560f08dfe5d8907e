package harness

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"keelson.dev/tools/sandbox"
)

// The releases that a test can start from.
const (
	FirstRelease = "0.1.0"
	LastRelease  = "0.2.0"
)

// Released starts from an earlier release: its CRDs, RBAC, webhooks and programs. It needs a sandbox. See [Sandbox.Upgrade].
// It implies [ShippedTimings], since those releases have no others.
func Released(version string) Option {
	return func(c *config) { c.released, c.shippedTimings = version, true }
}

// NeedsReleases keeps a test out of 'make test', which must pass without the git history. [Released] implies it.
func NeedsReleases(t *testing.T) {
	t.Helper()
	if testing.Short() {
		require.Regexp(t, "(First|Last)Release", t.Name(), "'make test-long' finds such a test by its name")
		t.Skip("needs an earlier release: run 'make test-long'")
	}
}

// releasesDir returns the folder that has a checkout of each, with its programs built.
var releasesDir = sync.OnceValues(func() (string, error) {
	root, err := sandbox.FindRoot()
	if err != nil {
		return "", err
	}
	if output, err := exec.Command("make", "-C", root, "released").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the earlier releases: %w\n%s", err, output)
	}
	return filepath.Join(root, "bin", "released"), nil
})

// Upgrade moves a cluster that began as [Released] to the manifests and the programs of this checkout.
func (s Sandbox) Upgrade() {
	s.c.t.Helper()
	require.NotEqual(s.c.t, s.c.root, s.backend.installedRoot, "the cluster does not run an earlier release")
	var running []Operator
	for _, op := range Operators {
		if s.backend.isRunning(op) {
			running = append(running, op)
		}
	}
	// The old operators stop first, because the new RBAC may refuse them what they had.
	for _, op := range running {
		s.c.Stop(op)
	}
	_, err := s.c.history() // A changed CRD ends its watches, as a restart of the API server does.
	require.NoError(s.c.t, err)
	s.c.must("apply the new manifests", func(ctx context.Context) error { return s.backend.box.Upgrade(ctx, s.c.root) })
	s.backend.installedRoot = s.c.root
	s.c.startAll(running)
}
