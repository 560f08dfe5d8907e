package monitoring

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/shared/certs"
	"keelson.dev/shared/metrics"
)

func TestRenew(t *testing.T) {
	policy, now := certs.Policy{Hosts: []string{"host"}, Lifetime: time.Hour}, time.Now()
	first, due, err := renew(nil, policy, now)
	require.NoError(t, err)

	atRest, _, err := renew(first, policy, now)
	require.NoError(t, err)
	assert.Equal(t, first, atRest)

	rotated, _, err := renew(first, policy, due)
	require.NoError(t, err)
	assert.NotEqual(t, first[certs.Certificate], rotated[certs.Certificate])
	assert.Equal(t, first[metrics.TokenKey], rotated[metrics.TokenKey])

	for _, unusable := range []string{"", "short", string(first[metrics.TokenKey]) + "\n"} {
		first[metrics.TokenKey] = []byte(unusable)
		mended, _, err := renew(first, policy, now)
		require.NoError(t, err)
		assert.Regexp(t, `^\w{26,}$`, string(mended[metrics.TokenKey]))
		assert.Equal(t, first[certs.Certificate], mended[certs.Certificate])
	}
}
