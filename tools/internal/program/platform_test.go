package program

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParsePlatforms(t *testing.T) {
	platforms, err := ParsePlatforms(" linux/amd64  darwin/arm64 linux/amd64")
	require.NoError(t, err)
	assert.Equal(t, []Platform{{"linux", "amd64"}, {"darwin", "arm64"}}, platforms)

	for _, list := range []string{"", "amd64", "linux/", "linux/amd64,linux/arm64"} {
		_, err := ParsePlatforms(list)
		assert.Error(t, err, list)
	}
}
