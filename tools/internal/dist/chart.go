package dist

import (
	"fmt"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/chart"
	"keelson.dev/tools/internal/release"
)

func helmChart(src Source) (archive.Files, error) {
	content, err := chart.Generate(src.Root, src.Release)
	if err != nil {
		return nil, err
	}
	return packChart(release.Name, src.Release, content)
}

func stackChart(src Source) (archive.Files, error) {
	if len(src.Peers) == 0 {
		return nil, nil
	}
	content, err := chart.GenerateStack(src.Root, src.Release, src.Peers)
	if err != nil {
		return nil, err
	}
	return packChart(chart.StackName, src.Release, content)
}

// packChart makes the archive that 'helm package' would.
func packChart(name string, rel release.Release, content archive.Files) (archive.Files, error) {
	packed, err := content.TarGz()
	return archive.Files{fmt.Sprintf("%s-%s.tgz", name, rel.Version): {Data: packed}}, err
}
