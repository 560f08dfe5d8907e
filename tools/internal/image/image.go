// Package image builds and publishes the operators' images, with no base image and no container engine.
package image

import (
	"bytes"
	"fmt"
	"io"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/program"
	"keelson.dev/tools/internal/release"
)

// user is numeric, or the kubelet could not verify runAsNonRoot.
const user = "65532:65532"

// build returns an image that holds the operator's program and nothing else. Keep each
// operator's Dockerfile in step with it.
func build(rel release.Release, op release.Operator, programs program.Set) (v1.Image, error) {
	if programs.Platform.OS != "linux" {
		return nil, fmt.Errorf("images are for linux, not for %s", programs.Platform.OS)
	}
	layer, err := programLayer(programs, op.Name())
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	base, err = mutate.ConfigFile(base, &v1.ConfigFile{
		OS:           programs.Platform.OS,
		Architecture: programs.Platform.Arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User:       user,
			Entrypoint: []string{"/" + op.Name()},
			Labels: map[string]string{
				"org.opencontainers.image.title":   op.Name(),
				"org.opencontainers.image.vendor":  release.Title,
				"org.opencontainers.image.version": rel.Version,
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}

func programLayer(programs program.Set, name string) (v1.Layer, error) {
	binary, err := programs.Read(name)
	if err != nil {
		return nil, err
	}
	compressed, err := archive.Files{name: {Data: binary, Executable: true}}.TarGz()
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(compressed)), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
}
