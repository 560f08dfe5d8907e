package validator

import (
	"context"
	"hash/maphash"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// maxWait leaves time for both waits, and the work, within the webhook's timeout of ten seconds.
	maxWait = 4 * time.Second
	// maxChecks is how many VMs are checked at once.
	maxChecks = 2
	// lanes is how many queues the namespaces are spread over.
	lanes = 256

	// smallRequestBytes is the size up to which a request never waits to be read.
	smallRequestBytes = 64 << 10
	// largeRequestBytes is how much of the larger requests is in memory at once. Decoding makes several copies of it.
	largeRequestBytes = 7 << 20
)

// turns bounds the memory of all checks together. A namespace has one check at a time, so one tenant cannot take every turn.
type turns struct {
	seed  maphash.Seed
	lanes [lanes]*semaphore.Weighted
	all   *semaphore.Weighted
}

func newTurns() *turns {
	t := &turns{seed: maphash.MakeSeed(), all: semaphore.NewWeighted(maxChecks)}
	for i := range t.lanes {
		t.lanes[i] = semaphore.NewWeighted(1)
	}
	return t
}

// take waits for a turn, and returns the function that ends it.
func (t *turns) take(ctx context.Context, namespace string) (end func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	lane := t.lane(namespace)
	if err := lane.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	if err := t.all.Acquire(ctx, 1); err != nil {
		lane.Release(1)
		return nil, err
	}
	return func() { t.all.Release(1); lane.Release(1) }, nil
}

func (t *turns) lane(namespace string) *semaphore.Weighted {
	return t.lanes[maphash.String(t.seed, namespace)%lanes]
}

// limitLargeRequests makes a large request wait, before its body is read, until there is room for it.
func limitLargeRequests(room *semaphore.Weighted, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		size := req.ContentLength
		if size < 0 || size > largeRequestBytes {
			size = largeRequestBytes // controller-runtime reads no more than this.
		}
		if size > smallRequestBytes {
			ctx, cancel := context.WithTimeout(req.Context(), maxWait)
			defer cancel()
			if room.Acquire(ctx, size) != nil {
				http.Error(w, "the template validator is busy with other large objects: try again", http.StatusTooManyRequests)
				return
			}
			defer room.Release(size)
			// A slow sender must not keep the room. The call fails only where there is no connection.
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(2 * maxWait))
		}
		next.ServeHTTP(w, req)
	})
}
