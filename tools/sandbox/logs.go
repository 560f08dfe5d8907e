package sandbox

import (
	"context"
	"os"
	"path/filepath"
)

// planeLogs are the files that a control plane writes.
var planeLogs = []string{etcd + ".log", apiServer + ".log", auditLogFile}

func (c *controlPlane) auditLogPath() string { return filepath.Join(c.logDir, auditLogFile) }

func (c *controlPlane) openAuditLog() *AuditLog {
	return newAuditLog(c.auditLogPath(), func(ctx context.Context, uri string) error {
		return answersOK(c.admin, c.config.Host+uri)(ctx)
	})
}

func (c *controlPlane) clearLogs() error {
	for _, name := range planeLogs {
		if err := os.Truncate(filepath.Join(c.logDir, name), 0); err != nil {
			return err
		}
	}
	return nil
}

func (c *controlPlane) copyLogs(dir string) error {
	for _, name := range planeLogs {
		log, err := os.ReadFile(filepath.Join(c.logDir, name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), log, 0o600); err != nil {
			return err
		}
	}
	return nil
}
