package cluster

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"
	"time"
)

// clockTolerance is how far apart two clocks may seem and still agree: the header Date has whole seconds, and takes time to arrive.
const clockTolerance = 2 * time.Second

type offsetKey struct{}

// WithClock returns a context whose requests set the clock that [Now] reads.
func WithClock(ctx context.Context) context.Context {
	return context.WithValue(ctx, offsetKey{}, new(atomic.Int64))
}

// Now returns the API server's time as of its latest answer, or ours before the first. Leases and pauses are written
// in that time, and a laptop's own may be hours off.
func Now(ctx context.Context) time.Time {
	if offset, ok := ctx.Value(offsetKey{}).(*atomic.Int64); ok {
		return time.Now().Add(time.Duration(offset.Load()))
	}
	return time.Now()
}

// clockTransport reads the time off each answer.
type clockTransport struct{ next http.RoundTripper }

func (t clockTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, cmp.Or(context.Cause(request.Context()), err) // The cause tells Ctrl-C from a timeout.
	}
	offset, ok := request.Context().Value(offsetKey{}).(*atomic.Int64)
	if !ok {
		return response, nil
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		apart := time.Until(date)
		if apart.Abs() <= clockTolerance {
			apart = 0
		}
		offset.Store(int64(apart))
	}
	return response, nil
}

// WrappedRoundTripper lets client-go reach the connection below.
func (t clockTransport) WrappedRoundTripper() http.RoundTripper { return t.next }
