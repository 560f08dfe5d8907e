package image

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"keelson.dev/tools/internal/program"
	"keelson.dev/tools/internal/release"
)

// Save writes the operator's image into dir, as an archive that docker and kind load, and returns its path.
func Save(dir string, rel release.Release, op release.Operator, programs program.Set) (string, error) {
	tag, err := name.NewTag(rel.Image(op))
	if err != nil {
		return "", err
	}
	img, err := build(rel, op, programs)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(dir, fmt.Sprintf("%s-%s.tar", op.Name(), programs.Platform.Arch))
	return path, tarball.WriteToFile(path, tag, img)
}

// Push publishes an index with the operator's image for each platform, and returns its digest.
func Push(ctx context.Context, keys authn.Keychain, rel release.Release, op release.Operator, sets []program.Set) (v1.Hash, error) {
	tag, err := name.NewTag(rel.Image(op))
	if err != nil {
		return v1.Hash{}, err
	}
	var index v1.ImageIndex = empty.Index
	for _, programs := range sets {
		img, err := build(rel, op, programs)
		if err != nil {
			return v1.Hash{}, err
		}
		platform := &v1.Platform{OS: programs.Platform.OS, Architecture: programs.Platform.Arch}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: img, Descriptor: v1.Descriptor{Platform: platform}})
	}
	if err := remote.WriteIndex(tag, index, remote.WithContext(ctx), remote.WithAuthFromKeychain(keys)); err != nil {
		return v1.Hash{}, fmt.Errorf("push %s: %w", tag, err)
	}
	return index.Digest()
}
