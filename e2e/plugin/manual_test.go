package plugin

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/tools/sandbox"
)

// shell runs commands with kubectl and the plugin on the PATH, at the root of the repository.
func shell(t *testing.T, c *harness.Cluster, commands string) string {
	t.Helper()
	root, err := sandbox.FindRoot()
	require.NoError(t, err)
	out := c.Sandbox("it runs kubectl").Shell(fmt.Sprintf("cd %q; PATH=$PWD/bin:$PATH\n%s", root, commands))
	require.Zero(t, out.Status, "%s\n%s%s", commands, out.Stdout, out.Stderr)
	return out.Stdout
}

// documented returns the first block of commands under a heading of a page.
func documented(t *testing.T, page, heading string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	require.NoError(t, err)
	match := regexp.MustCompile("(?s)# " + regexp.QuoteMeta(heading) + "\n.*?```sh\n(.*?)```").FindSubmatch(text)
	require.NotNil(t, match, heading)
	return string(match[1])
}
