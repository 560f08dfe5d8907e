package harness

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/tools/sandbox"
)

const tailLines = 25

var (
	unsafeInFileName = regexp.MustCompile(`[^\w-]+`)
	// panicLine also matches a panic that controller-runtime has recovered from.
	panicLine = regexp.MustCompile(`(?m)^(panic: |fatal error: |.*Observed a panic).*`)
)

// makeLogDir puts the logs in artifacts/ from the start, so that they are there
// even if the test binary dies. A test that passes removes them.
func (c *Cluster) makeLogDir() string {
	c.t.Helper()
	artifacts := filepath.Join(c.repo.root, "artifacts")
	require.NoError(c.t, os.MkdirAll(artifacts, 0o750))
	dir, err := os.MkdirTemp(artifacts, unsafeInFileName.ReplaceAllString(c.t.Name(), "_")+"-")
	require.NoError(c.t, err)
	c.t.Cleanup(func() {
		if c.t.Failed() {
			c.t.Log("the logs are in", dir)
			return
		}
		assert.NoError(c.t, os.RemoveAll(dir))
	})
	return dir
}

// tearDown stops the cluster and checks what must hold in every test.
func (c *Cluster) tearDown() {
	assert.NoError(c.t, c.sandbox.Stop())
	assert.NoError(c.t, c.sandbox.Err())
	c.assertNoDenials()
	for _, replica := range c.allReplicas() {
		c.assertNoPanic(replica)
	}
	if c.t.Failed() {
		for _, replica := range c.allReplicas() {
			c.t.Logf("the log of %s ends:\n%s", replica.Name(), replica.LogTail(tailLines))
		}
	}
}

func (c *Cluster) assertNoDenials() {
	entries, err := c.sandbox.Audit.All()
	assert.NoError(c.t, err)
	seen := map[string]bool{} // an operator repeats a refused request without end
	for _, e := range Entries(entries).Where(byOperator) {
		if e.Denied && !seen[e.Message] {
			seen[e.Message] = true
			c.t.Errorf("the shipped RBAC lacks a permission: %s", e)
		}
	}
}

func (c *Cluster) assertNoPanic(replica *Replica) {
	log, err := os.ReadFile(replica.LogPath())
	assert.NoError(c.t, err)
	if line := panicLine.Find(log); line != nil {
		c.t.Errorf("%s panicked: %s", replica.Name(), line)
	}
}

func (c *Cluster) allReplicas() []*Replica {
	var all []*Replica
	for _, op := range sandbox.Operators() {
		all = append(all, c.operators[op].replicas...)
	}
	return all
}
