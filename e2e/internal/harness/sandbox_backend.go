package harness

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/tools/sandbox"
)

// operatorsEnvVar names a folder with other builds of the operators than those in bin/. 'make test-race' sets it.
const operatorsEnvVar = "KEELSON_E2E_OPERATORS"

// sandboxBackend lends a test a control plane from the pool, and runs the operators as local processes.
type sandboxBackend struct {
	c        *Cluster
	box      *sandbox.Sandbox
	replicas map[Operator][]*Replica // all that were ever started, oldest first
	// installedRoot is the checkout whose manifests and programs are in use.
	installedRoot string
}

var sandboxBinaries = sync.OnceValues(func() (string, error) {
	root, err := sandbox.FindRoot()
	if err != nil {
		return "", err
	}
	return sandbox.Binaries(context.Background(), root, os.Stderr)
})

var (
	pool sandbox.Pool
	// borrowers counts the tests that have a control plane, or wait for their turn.
	borrowers atomic.Int64
)

// joinPool keeps the idle control planes running until the test has ended. The last test stops them.
func joinPool(t *testing.T) {
	borrowers.Add(1)
	t.Cleanup(func() {
		if borrowers.Add(-1) == 0 {
			assert.NoError(t, pool.Drain())
		}
	})
}

func newSandboxBackend(c *Cluster, cfg config) *sandboxBackend {
	c.t.Helper()
	binaries, err := sandboxBinaries()
	require.NoError(c.t, err)
	root := c.root
	if cfg.released != "" {
		releases, err := releasesDir()
		require.NoError(c.t, err)
		root = filepath.Join(releases, cfg.released)
	}
	box, err := pool.Start(c.ctx, sandbox.Options{
		Root: root, Binaries: binaries, LogDir: c.logDir, Install: cfg.installed, NoWebhooks: cfg.noWebhooks, Thrifty: !cfg.fullSpeed,
		ExternalNames: cfg.converting,
	})
	require.NoError(c.t, err, "start the sandbox")
	b := &sandboxBackend{c: c, box: box, replicas: map[Operator][]*Replica{}, installedRoot: root}
	c.t.Cleanup(b.tearDown)
	c.shortTimings = !cfg.shippedTimings
	c.connect(box.Config, box.Audit)
	return b
}

func (b *sandboxBackend) tearDown() {
	b.c.cancel() // Stand-ins would otherwise write into the next test.
	assert.NoError(b.c.t, b.box.Err())
	assert.NoError(b.c.t, b.box.Stop())
	var logs []string
	for _, op := range sandbox.Operators() {
		for _, replica := range b.replicas[op] {
			logs = append(logs, replica.LogPath())
		}
	}
	b.c.judge(logs)
}

func (b *sandboxBackend) start(ops []Operator) {
	b.c.t.Helper()
	mark := b.c.Mark()
	var candidates []*Replica
	for _, op := range ops {
		if replica := b.startReplica(op); b.c.deployments[op].electsLeader() {
			candidates = append(candidates, replica)
		}
	}
	for _, replica := range candidates {
		b.waitLeader(replica, mark)
	}
}

func (b *sandboxBackend) startReplica(op Operator) *Replica {
	b.c.t.Helper()
	d := b.c.deployments[op]
	opts := sandbox.ReplicaOptions{Args: d.args, Env: d.env}
	if b.c.shortTimings {
		opts.Args = append([]string{"--timings=" + shortTimings().String()}, d.args...)
	}
	if d.version != "" {
		opts.Binary = b.c.build(op, d.version)
	} else if dir := os.Getenv(operatorsEnvVar); dir != "" && b.installedRoot == b.c.root {
		opts.Binary = filepath.Join(dir, op.Name())
	}
	replica, err := b.box.StartOperator(b.c.ctx, op, opts)
	require.NoError(b.c.t, err)
	b.replicas[op] = append(b.replicas[op], replica)
	return replica
}

func (b *sandboxBackend) waitLeader(replica *Replica, since Mark) {
	b.c.t.Helper()
	tookLease := func(e Entry) bool {
		return e.Replica == replica.Name() && e.Resource == "leases" && e.Verb != "get" && e.Code < http.StatusMultipleChoices
	}
	b.c.Poll(replica.Name()+" to become the leader", func() bool {
		b.c.t.Helper()
		require.NoError(b.c.t, replica.Err())
		return slices.ContainsFunc(b.c.RequestsSince(since), tookLease)
	})
}

func (b *sandboxBackend) stop(op Operator) {
	b.c.t.Helper()
	for _, replica := range b.running(op) {
		b.c.must("stop "+op.Name(), replica.Stop)
	}
}

func (b *sandboxBackend) running(op Operator) []*Replica {
	return slices.DeleteFunc(slices.Clone(b.replicas[op]), (*Replica).Exited)
}

func (b *sandboxBackend) isRunning(op Operator) bool { return len(b.running(op)) > 0 }

func (b *sandboxBackend) ready(ctx context.Context, op Operator) error {
	replicas := b.running(op)
	if len(replicas) == 0 {
		return fmt.Errorf("%s is not running", op.Name())
	}
	for _, replica := range replicas {
		if err := replica.Ready(ctx); err != nil {
			return err
		}
	}
	return nil
}

// setClaimPhase stands in for the volume controller.
func (b *sandboxBackend) setClaimPhase(pvc *corev1.PersistentVolumeClaim, phase corev1.PersistentVolumeClaimPhase) {
	b.c.t.Helper()
	b.c.PatchStatus(pvc, fmt.Sprintf(`{status: {phase: %s}}`, phase))
}

func (b *sandboxBackend) apiServerURL() string { return b.box.Config.Host }

func (b *sandboxBackend) kubeconfig() string { return b.box.Kubeconfig }
