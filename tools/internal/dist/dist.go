// Package dist assembles the files of a release.
package dist

import (
	"crypto/sha256"
	"fmt"
	"maps"

	"keelson.dev/shared/peers"
	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/program"
	"keelson.dev/tools/internal/release"
)

// Source is what a release is made from.
type Source struct {
	// Root is the repository.
	Root     string
	Release  release.Release
	Programs []program.Set
	// Plugins hold at least the kubectl plugin, which also runs where no operator does.
	Plugins []program.Set
	// URL is where the files will be published, or "".
	URL string
	// Peers are the manifests that the chart of the whole stack carries. With none, there is no such chart.
	Peers []peers.Manifest
}

// parts make the files of a release. A new kind of artifact is one function, and one entry here.
var parts = []func(Source) (archive.Files, error){
	manifests, withV1(manifests), helmChart, stackChart, bundles, withV1(bundles), dashboard, binaries, plugin,
}

// withV1 makes a part's files with hco.kubevirt.io/v1 turned on, in the folder v1.
func withV1(part func(Source) (archive.Files, error)) func(Source) (archive.Files, error) {
	return func(src Source) (archive.Files, error) {
		src.Release = src.Release.WithV1()
		files, err := part(src)
		moved := archive.Files{}
		for path, file := range files {
			moved["v1/"+path] = file
		}
		return moved, err
	}
}

// Assemble returns the files of a release, with their checksums.
func Assemble(src Source) (archive.Files, error) {
	all := archive.Files{}
	for _, part := range parts {
		files, err := part(src)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, files)
	}
	all["checksums.txt"] = checksums(all)
	return all, nil
}

// checksums is in the format of sha256sum.
func checksums(files archive.Files) archive.File {
	var text []byte
	for _, path := range files.Paths() {
		text = fmt.Appendf(text, "%x  %s\n", sha256.Sum256(files[path].Data), path)
	}
	return archive.File{Data: text}
}
