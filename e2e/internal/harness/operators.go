package harness

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/tools/sandbox"
)

// Operator is one of Keelson's operators.
type Operator = sandbox.Operator

// The operators.
const (
	HCO = sandbox.HCO
	SSP = sandbox.SSP
	CDI = sandbox.CDI
)

// Operators are all of them.
var Operators = sandbox.Operators()

// Start starts a stopped operator, and waits until it is the leader.
func (c *Cluster) Start(op Operator, settings ...Setting) {
	c.t.Helper()
	require.False(c.t, c.backend.isRunning(op), "%s is running already", op.Name())
	c.deployments[op].apply(settings)
	c.startAll([]Operator{op})
}

// Stop ends an operator gracefully, and waits until it is gone.
func (c *Cluster) Stop(op Operator) {
	c.t.Helper()
	c.backend.stop(op)
}

// Restart stops an operator and starts it again.
func (c *Cluster) Restart(op Operator, settings ...Setting) {
	c.t.Helper()
	c.Stop(op)
	c.Start(op, settings...)
}

// Ready tells whether the operator runs and all its replicas pass /readyz, or else why not.
// It never fails the test, so it suits the callback of a wait.
func (c *Cluster) Ready(op Operator) (ok bool, reason string) {
	ctx, cancel := c.stepContext()
	defer cancel()
	if err := c.backend.ready(ctx, op); err != nil {
		return false, err.Error()
	}
	return true, ""
}

// WaitReady waits until the operator is ready.
func (c *Cluster) WaitReady(op Operator) {
	c.t.Helper()
	c.Eventually(func(t *assert.CollectT) {
		ok, reason := c.Ready(op)
		assert.True(t, ok, "%s is not ready: %s", op.Name(), reason)
	})
}

// startAll waits for leadership because an operator does nothing before it has that,
// which would make "it wrote nothing" an empty claim.
func (c *Cluster) startAll(ops []Operator) {
	c.t.Helper()
	c.backend.start(ops)
	for _, op := range ops {
		c.waitWebhooksTrusted(op)
	}
}
