package harness

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const tailLines = 25

var (
	unsafeInFileName = regexp.MustCompile(`[^\w-]+`)
	// panicLine also matches a panic that controller-runtime has recovered from.
	panicLine = regexp.MustCompile(`(?m)^(panic: |fatal error: |.*Observed a panic).*`)
	// raceReport is what a program that was built with -race prints, before it carries on.
	raceReport = regexp.MustCompile(`(?s)WARNING: DATA RACE.*?(={18}|$)`)
)

// makeLogDir puts the logs in artifacts/ from the start, so that they are there
// even if the test binary dies. A test that passes removes them.
func (c *Cluster) makeLogDir() string {
	c.t.Helper()
	artifacts := filepath.Join(c.root, "artifacts")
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

// judge checks what must hold in every test, given the paths of the operators' logs.
func (c *Cluster) judge(logPaths []string) {
	c.assertNoDenials()
	logs := map[string]string{}
	for _, path := range logPaths {
		log, err := os.ReadFile(path)
		assert.NoError(c.t, err)
		logs[path] = string(log)
		if line := panicLine.Find(log); line != nil {
			c.t.Errorf("%s shows a panic: %s", filepath.Base(path), line)
		}
		if report := raceReport.Find(log); report != nil {
			c.t.Errorf("%s shows a data race:\n%s", filepath.Base(path), report)
		}
	}
	if c.t.Failed() {
		for _, path := range logPaths {
			c.t.Logf("%s ends:\n%s", filepath.Base(path), tail(logs[path]))
		}
	}
}

func tail(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

func (c *Cluster) assertNoDenials() {
	entries, err := c.audit.All()
	assert.NoError(c.t, err)
	seen := map[string]bool{} // an operator repeats a refused request without end
	for _, e := range Entries(entries).Where(byOperator) {
		if e.Denied && !seen[e.Message] && !slices.Contains(c.mayBeDenied, e.Operator) {
			seen[e.Message] = true
			c.t.Errorf("the shipped RBAC lacks a permission: %s", e)
		}
	}
}
