package kindenv

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

var (
	//go:embed cluster.yaml
	configFormat string
	//go:embed audit-policy.yaml
	auditPolicy []byte
)

// writeConfig writes kind's configuration and the files that it mounts, and returns its path.
func (c Cluster) writeConfig() (string, error) {
	if err := os.MkdirAll(c.auditDir(), 0o750); err != nil {
		return "", err
	}
	path := filepath.Join(c.stateDir, "cluster.yaml")
	return path, errors.Join(
		os.WriteFile(path, fmt.Appendf(nil, configFormat, c.auditDir()), 0o600),
		os.WriteFile(filepath.Join(c.auditDir(), "policy.yaml"), auditPolicy, 0o600),
		// If the API server created the log, only root could read it.
		os.WriteFile(c.AuditLog(), nil, 0o600),
	)
}
