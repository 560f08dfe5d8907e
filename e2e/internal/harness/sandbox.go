package harness

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"keelson.dev/tools/sandbox"
)

// Replica is one process of an operator.
type Replica = sandbox.Replica

// Sandbox offers what is possible only when the control plane and the operators are local processes.
type Sandbox struct {
	c       *Cluster
	backend *sandboxBackend
}

// Sandbox declares that the test needs a sandbox, and why.
// On kind, that is the reason to skip the test, so call it before any costly set-up.
func (c *Cluster) Sandbox(why string) Sandbox {
	c.t.Helper()
	NeedsSandbox(c.t, why)
	return Sandbox{c, c.backend.(*sandboxBackend)}
}

// NeedsSandbox is the same declaration for a test that has no [Cluster].
func NeedsSandbox(t *testing.T, why string) {
	t.Helper()
	if onKind() {
		t.Skip("needs the sandbox:", why)
	}
}

// Replicas returns the operator's running processes, oldest first.
func (s Sandbox) Replicas(op Operator) []*Replica {
	return s.backend.running(op)
}

// AddReplica starts one more process of the operator, and waits until it is alive.
func (s Sandbox) AddReplica(op Operator) *Replica {
	s.c.t.Helper()
	return s.backend.startReplica(op)
}

// Kill ends the operator with no chance to clean up. Its successor has to wait for the lease to expire.
func (s Sandbox) Kill(op Operator) {
	for _, replica := range s.Replicas(op) {
		replica.Kill()
	}
}

// ReserveAddress returns a free loopback address for a server that the test starts.
func (s Sandbox) ReserveAddress() string {
	s.c.t.Helper()
	address, err := s.backend.box.ReserveAddress()
	require.NoError(s.c.t, err)
	return address
}

// PauseAPIServer makes every request hang. An operator exits if that lasts past its
// --leader-elect-renew-deadline.
func (s Sandbox) PauseAPIServer() {
	s.c.t.Helper()
	require.NoError(s.c.t, s.backend.box.PauseAPIServer())
}

// ResumeAPIServer undoes PauseAPIServer.
func (s Sandbox) ResumeAPIServer() {
	s.c.t.Helper()
	require.NoError(s.c.t, s.backend.box.ResumeAPIServer())
}

// RestartAPIServer breaks every watch, and waits until the API server is back.
// The operators' --leader-elect-renew-deadline has to cover that.
func (s Sandbox) RestartAPIServer() {
	s.c.t.Helper()
	// The recorders read each revision since their last one again, so this keeps those few.
	_, err := s.c.history()
	require.NoError(s.c.t, err)
	s.c.must("restart the API server", s.backend.box.RestartAPIServer)
}

// BackUpEtcd saves etcd's data. It returns the function that restores it under the running operators, revision and all,
// and waits until the API server is back. The operators' --leader-elect-renew-deadline has to cover that.
func (s Sandbox) BackUpEtcd() (restore func()) {
	c := s.c
	c.t.Helper()
	dir := c.t.TempDir()
	require.NoError(c.t, s.backend.box.BackUpEtcd(dir))
	return func() {
		c.t.Helper()
		if c.recorders != nil {
			// Revisions order the history, so it is judged up to here, and begins again afterwards.
			c.assertHonestHistory()
			c.stopRecording()
			defer c.startRecording()
		}
		c.must("restore etcd", func(ctx context.Context) error { return s.backend.box.RestoreEtcd(ctx, dir) })
	}
}
