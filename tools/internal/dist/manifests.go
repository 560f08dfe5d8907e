package dist

import (
	"slices"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/manifest"
	"keelson.dev/tools/internal/release"
)

// manifests makes one file for each variant, and one for each operator alone.
func manifests(src Source) (archive.Files, error) {
	// An operator's own file leaves the namespace out, so that deleting it spares the other operators.
	byName := map[string]manifest.Manifest{"namespace": manifest.Namespace()}
	for _, op := range release.Operators() {
		m, err := manifest.Render(src.Root, src.Release, op)
		if err != nil {
			return nil, err
		}
		byName[op.Name()] = m
	}
	for _, variant := range release.Variants() {
		m, err := manifest.Render(src.Root, src.Release, variant.Operators...)
		if err != nil {
			return nil, err
		}
		byName["install"+variant.Suffix] = slices.Concat(manifest.Namespace(), m)
	}

	files := archive.Files{}
	for name, m := range byName {
		text, err := m.YAML()
		if err != nil {
			return nil, err
		}
		files[name+".yaml"] = archive.File{Data: text}
	}
	return files, nil
}
