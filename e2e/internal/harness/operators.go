package harness

import (
	"net/http"
	"slices"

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

type operator struct {
	deployment
	replicas []*sandbox.Replica // all that were ever started, oldest first
}

func (o *operator) running() []*sandbox.Replica {
	return slices.DeleteFunc(slices.Clone(o.replicas), (*sandbox.Replica).Exited)
}

// Start starts a stopped operator, and waits until it is the leader.
func (c *Cluster) Start(op Operator, settings ...Setting) {
	c.t.Helper()
	require.Empty(c.t, c.operators[op].running(), "%s is running already", op.Name())
	c.operators[op].apply(settings)
	c.startAll([]Operator{op})
}

// Stop ends an operator gracefully, and waits until it is gone.
func (c *Cluster) Stop(op Operator) {
	c.t.Helper()
	for _, replica := range c.operators[op].running() {
		c.must("stop "+op.Name(), replica.Stop)
	}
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
	replicas := c.operators[op].running()
	if len(replicas) == 0 {
		return false, op.Name() + " is not running"
	}
	ctx, cancel := c.stepContext()
	defer cancel()
	for _, replica := range replicas {
		if err := replica.Ready(ctx); err != nil {
			return false, err.Error()
		}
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
	mark := c.Mark()
	var candidates []*sandbox.Replica
	for _, op := range ops {
		if replica := c.startReplica(op); c.operators[op].electsLeader() {
			candidates = append(candidates, replica)
		}
	}
	for _, replica := range candidates {
		c.waitLeader(replica, mark)
	}
	for _, op := range ops {
		c.waitWebhooksTrusted(op)
	}
}

func (c *Cluster) startReplica(op Operator) *sandbox.Replica {
	c.t.Helper()
	o := c.operators[op]
	opts := sandbox.ReplicaOptions{Args: o.args, Env: o.env}
	if o.version != "" {
		opts.Binary = c.build(op, o.version)
	}
	replica, err := c.sandbox.StartOperator(c.ctx, op, opts)
	require.NoError(c.t, err)
	o.replicas = append(o.replicas, replica)
	return replica
}

func (c *Cluster) waitLeader(replica *sandbox.Replica, since Mark) {
	c.t.Helper()
	tookLease := func(e Entry) bool {
		return e.Replica == replica.Name() && e.Resource == "leases" && e.Verb != "get" && e.Code < http.StatusMultipleChoices
	}
	c.poll(replica.Name()+" to become the leader", func() bool {
		c.t.Helper()
		require.NoError(c.t, replica.Err())
		return slices.ContainsFunc(c.RequestsSince(since), tookLease)
	})
}
