package image

import (
	"archive/tar"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/program"
	"keelson.dev/tools/internal/release"
)

var rel = release.Release{Version: "1.2.3", Registry: "localhost/keelson"}

// standIns returns programs whose content is the name of their architecture.
func standIns(t *testing.T, arch string) program.Set {
	t.Helper()
	set := program.Set{Platform: program.Platform{OS: "linux", Arch: arch}, Dir: t.TempDir()}
	for _, name := range program.Names() {
		require.NoError(t, archive.Files{name: {Data: []byte(arch)}}.Write(set.Dir))
	}
	return set
}

func assertHoldsOnlyHCO(t *testing.T, img v1.Image, arch string) {
	t.Helper()
	require.NoError(t, validate.Image(img))
	config, err := img.ConfigFile()
	require.NoError(t, err)
	assert.Equal(t, arch, config.Architecture)
	assert.Equal(t, "65532:65532", config.Config.User)

	content := mutate.Extract(img)
	defer content.Close()
	files := tar.NewReader(content)
	header, err := files.Next()
	require.NoError(t, err)
	assert.Equal(t, []string{"/" + header.Name}, config.Config.Entrypoint)
	assert.EqualValues(t, 0o755, header.Mode)
	binary, err := io.ReadAll(files)
	require.NoError(t, err)
	assert.Equal(t, arch, string(binary))
	_, err = files.Next()
	assert.ErrorIs(t, err, io.EOF)
}

func TestSave(t *testing.T) {
	dir := t.TempDir()
	path, err := Save(dir, rel, release.HCO, standIns(t, "arm64"))
	require.NoError(t, err)
	assert.Equal(t, filepath.Join(dir, "hco-operator-arm64.tar"), path)

	tag, err := name.NewTag("localhost/keelson/hco-operator:1.2.3")
	require.NoError(t, err)
	img, err := tarball.ImageFromPath(path, &tag)
	require.NoError(t, err)
	assertHoldsOnlyHCO(t, img, "arm64")
}

func TestPush(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	rel := release.Release{Version: "1.2.3", Registry: server.Listener.Addr().String() + "/keelson"}
	push := func() v1.Hash {
		sets := []program.Set{standIns(t, "amd64"), standIns(t, "arm64")}
		digest, err := Push(t.Context(), authn.NewMultiKeychain(), rel, release.HCO, sets)
		require.NoError(t, err)
		return digest
	}
	assert.Equal(t, push(), push(), "the same programs give the same digest")

	tag, err := name.NewTag(rel.Image(release.HCO))
	require.NoError(t, err)
	for _, arch := range []string{"amd64", "arm64"} {
		img, err := remote.Image(tag, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
		require.NoError(t, err)
		assertHoldsOnlyHCO(t, img, arch)
	}
}

func TestImagesAreOnlyForLinux(t *testing.T) {
	_, err := build(rel, release.HCO, program.Set{Platform: program.Platform{OS: "darwin", Arch: "arm64"}})
	assert.ErrorContains(t, err, "not for darwin")
}

func TestDockerfilesDescribeTheSameImages(t *testing.T) {
	for _, op := range release.Operators() {
		img, err := build(release.Release{Version: "$VERSION"}, op, standIns(t, "amd64"))
		require.NoError(t, err)
		config, err := img.ConfigFile()
		require.NoError(t, err)
		text, err := os.ReadFile(filepath.Join("../../..", string(op), "Dockerfile"))
		require.NoError(t, err)

		dockerfile := string(text)
		assert.Contains(t, dockerfile, fmt.Sprintf("USER %s\n", config.Config.User))
		assert.Contains(t, dockerfile, fmt.Sprintf("ENTRYPOINT %q\n", config.Config.Entrypoint))
		for key, value := range config.Config.Labels {
			assert.Contains(t, dockerfile, fmt.Sprintf("LABEL %s=%s\n", key, value))
		}
	}
}
