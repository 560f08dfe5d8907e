package plugin

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyADefaultLimitYields(t *testing.T) {
	for flags, want := range map[string]time.Duration{"": 5*time.Minute + time.Hour + 10*time.Minute + time.Minute, "--timeout=3s": 3 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			cmd := &cobra.Command{}
			timeoutFlag(cmd, 10*time.Minute)
			require.NoError(t, cmd.ParseFlags(strings.Fields(flags)))
			start, ended := time.Now(), make(chan time.Time, 1)
			limit := timeLimit{end: func(error) { ended <- time.Now() }}
			require.NoError(t, limit.start(cmd))

			time.Sleep(5 * time.Minute)
			resume := limit.suspend()
			time.Sleep(time.Hour) // The user reads the plan.
			resume()
			limit.extend(time.Minute)
			assert.Equal(t, want, (<-ended).Sub(start), flags)
		})
	}
}
