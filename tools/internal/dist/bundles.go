package dist

import (
	"fmt"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/bundle"
	"keelson.dev/tools/internal/release"
)

// bundles makes one archive of an OLM bundle for each variant.
func bundles(src Source) (archive.Files, error) {
	files := archive.Files{}
	for _, variant := range release.Variants() {
		content, err := bundle.Generate(src.Root, src.Release, variant)
		if err != nil {
			return nil, err
		}
		packed, err := content.TarGz()
		if err != nil {
			return nil, err
		}
		files[fmt.Sprintf("%s-%s-bundle%s.tar.gz", release.Name, src.Release.Version, variant.Suffix)] = archive.File{Data: packed}
	}
	return files, nil
}
