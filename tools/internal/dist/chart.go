package dist

import (
	"fmt"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/chart"
	"keelson.dev/tools/internal/release"
)

// helmChart makes the archive that 'helm package' would.
func helmChart(src Source) (archive.Files, error) {
	content, err := chart.Generate(src.Root, src.Release)
	if err != nil {
		return nil, err
	}
	packed, err := content.TarGz()
	if err != nil {
		return nil, err
	}
	return archive.Files{fmt.Sprintf("%s-%s.tgz", release.Name, src.Release.Version): {Data: packed}}, nil
}
