package chaos

import (
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"keelson.dev/shared/kube"
)

// refusedByAGuard matches the answers of the stack's own webhooks.
var refusedByAGuard = regexp.MustCompile(`admission webhook "[^"]*(keelson\.dev|kubevirt\.io)" denied`)

// try makes a request that an earlier step may have made impossible, by taking its object or its kind away, or that
// a guard may refuse. It reports whether the request was granted. Any other error ends the search, if it lasts.
func (s *search) try(request func() error) (granted bool) {
	s.t.Helper()
	s.must(func() error {
		err := request()
		switch granted = err == nil; {
		case granted:
		case refusedByAGuard.MatchString(err.Error()):
			s.record("  refused: " + err.Error())
		case kube.IsAbsent(err), apierrors.IsMethodNotSupported(err), strings.Contains(err.Error(), "terminating"):
			s.skip(err.Error())
		default:
			return err
		}
		return nil
	})
	return granted
}

// skip says that the current step could not be carried out.
func (s *search) skip(why string) {
	s.record("  not carried out: " + why)
	s.skipped = true
}

// tally counts, in all clusters, how often each step was drawn and how often it was carried out.
type tally struct {
	mu             sync.Mutex
	drawn, carried map[string]int
}

func (c *tally) count(step string, skipped bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drawn[step]++
	if !skipped {
		c.carried[step]++
	}
}

// report fails for a step that only seems to be part of the search.
func (c *tally) report(t *testing.T) {
	const fairChances = 5
	for step, drawn := range c.drawn {
		if c.carried[step] < drawn {
			t.Logf("%q was carried out %d times of %d", step, c.carried[step], drawn)
		}
		assert.False(t, drawn >= fairChances && c.carried[step] == 0, "%q was never carried out", step)
	}
}
