package sandbox

import (
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAReservedPortIsForItsServerAlone(t *testing.T) {
	var ours, theirs portSet
	t.Cleanup(ours.release)
	t.Cleanup(theirs.release)
	addr, err := ours.reserve()
	require.NoError(t, err)

	require.Error(t, theirs.claim(addr), "while it is reserved")

	server, err := net.Listen("tcp", addr)
	require.NoError(t, err)
	defer server.Close()
	ours.release()
	assert.Error(t, theirs.claim(addr), "while something listens on it")
}
