package dist

import (
	"fmt"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/program"
	"keelson.dev/tools/internal/release"
)

// binaries makes one archive of programs for each platform.
func binaries(src Source) (archive.Files, error) {
	files := archive.Files{}
	for _, programs := range src.Programs {
		content := archive.Files{}
		for _, name := range program.Names() {
			binary, err := programs.Read(name)
			if err != nil {
				return nil, err
			}
			content[name] = archive.File{Data: binary, Executable: true}
		}
		packed, err := content.TarGz()
		if err != nil {
			return nil, err
		}
		files[fmt.Sprintf("%s-%s-%s.tar.gz", release.Name, src.Release.Version, programs.Platform)] = archive.File{Data: packed}
	}
	return files, nil
}
