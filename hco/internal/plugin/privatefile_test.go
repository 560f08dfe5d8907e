package plugin

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteReplacesNothing(t *testing.T) {
	dir := t.TempDir()
	file, link, target := filepath.Join(dir, "file"), filepath.Join(dir, "link"), filepath.Join(dir, "target")
	require.NoError(t, writePrivate(file, []byte("first")))
	require.ErrorIs(t, writePrivate(file, []byte("second")), os.ErrExist)
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "first", string(content))

	require.NoError(t, os.Symlink(target, link))
	require.ErrorIs(t, writePrivate(link, nil), os.ErrExist)
	assert.NoFileExists(t, target)
}
