package dist

import (
	"os"
	"path/filepath"

	"keelson.dev/tools/internal/archive"
)

// dashboard ships the file that Grafana imports.
func dashboard(src Source) (archive.Files, error) {
	content, err := os.ReadFile(filepath.Join(src.Root, "hco", "config", "grafana", "dashboard.json"))
	return archive.Files{"grafana-dashboard.json": {Data: content}}, err
}
