package harness

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

// Logs returns what the operator has logged so far, in all its lives.
func (c *Cluster) Logs(op Operator) string {
	c.t.Helper()
	paths, err := filepath.Glob(filepath.Join(c.logDir, op.Name()+"*.log"))
	require.NoError(c.t, err)
	require.NotEmpty(c.t, paths, "%s has no log", op.Name())
	var all strings.Builder
	for _, path := range paths {
		log, err := os.ReadFile(path)
		require.NoError(c.t, err)
		all.Write(log)
	}
	return all.String()
}
