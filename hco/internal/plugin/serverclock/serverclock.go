// Package serverclock tells the time of the cluster, in which Leases and pauses are written. A laptop's own may be hours off.
package serverclock

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"
)

// tolerance is how far apart two clocks may seem and still agree: the header Date has whole seconds, and takes time to arrive.
const tolerance = 2 * time.Second

type offsetKey struct{}

// With returns a context whose requests, if they go through [Transport], set the clock that [Now] reads.
func With(ctx context.Context) context.Context {
	return context.WithValue(ctx, offsetKey{}, new(atomic.Int64))
}

// Now returns the API server's time as of its latest answer. Before the first, it returns ours.
func Now(ctx context.Context) time.Time {
	if offset, ok := ctx.Value(offsetKey{}).(*atomic.Int64); ok {
		return time.Now().Add(time.Duration(offset.Load()))
	}
	return time.Now()
}

// Transport reads the time off each answer.
func Transport(next http.RoundTripper) http.RoundTripper { return transport{next} }

type transport struct{ next http.RoundTripper }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	offset, ok := request.Context().Value(offsetKey{}).(*atomic.Int64)
	if err != nil || !ok {
		return response, err
	}
	if date, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		apart := time.Until(date)
		if apart.Abs() <= tolerance {
			apart = 0
		}
		offset.Store(int64(apart))
	}
	return response, nil
}

// WrappedRoundTripper lets client-go reach the connection below.
func (t transport) WrappedRoundTripper() http.RoundTripper { return t.next }
