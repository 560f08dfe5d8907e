package watch

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"sync"
	"time"
)

const (
	// patience outlasts a restart of the API server, during which watches are refused too.
	patience = 15 * time.Second
	// abandonedAfter is longer than any watch waits between two attempts.
	abandonedAfter = 70 * time.Second
)

type forWatch struct{}

// Preparing returns the context for a list that only prepares a watch, so that a [Monitor] counts its failure as the watch's.
func Preparing(ctx context.Context) context.Context { return context.WithValue(ctx, forWatch{}, true) }

// Monitor notices the watches that the API server keeps refusing. It sits in the HTTP transport, because
// informers report a failure but never its end. The zero value is ready for use.
type Monitor struct {
	mu       sync.Mutex
	failing  map[string]failure // By path and field selector.
	onChange []func()
}

type failure struct {
	first, last time.Time
	message     string
}

func (f failure) lasts() bool { return f.last.Sub(f.first) >= patience }

// Wrap returns a transport that reports to the monitor.
func (m *Monitor) Wrap(next http.RoundTripper) http.RoundTripper { return monitored{m, next} }

// OnChange calls notify whenever Failures gains or loses one, other than by being abandoned.
func (m *Monitor) OnChange(notify func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.onChange = append(m.onChange, notify)
}

// Failure is a watch that keeps failing.
type Failure struct {
	// Resource is the plural of the watched kind.
	Resource, Message string
}

// Failures returns the watches that keep failing, in a fixed order.
func (m *Monitor) Failures(now time.Time) (failures []Failure) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.failing, func(_ string, f failure) bool { return now.Sub(f.last) > abandonedAfter })
	for _, key := range slices.Sorted(maps.Keys(m.failing)) {
		if f := m.failing[key]; f.lasts() {
			failures = append(failures, Failure{Resource: path.Base(key), Message: f.message})
		}
	}
	return failures
}

// note records the API server's answer to a request for a watch.
func (m *Monitor) note(req *http.Request, status int, now time.Time) {
	query := req.URL.Query()
	isWatch := query.Get("watch") == "true"
	if !isWatch && req.Context().Value(forWatch{}) == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	key := query.Get("fieldSelector") + req.URL.Path
	f, known := m.failing[key]
	lasted := f.lasts()
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status >= http.StatusInternalServerError:
		if !known || now.Sub(f.last) > abandonedAfter {
			f.first = now
		}
		f.last, f.message = now, fmt.Sprintf("the watch of %s keeps failing: %s", path.Base(req.URL.Path), http.StatusText(status))
		if m.failing == nil {
			m.failing = map[string]failure{}
		}
		m.failing[key] = f
	case isWatch:
		delete(m.failing, key)
	}
	if m.failing[key].lasts() != lasted {
		for _, notify := range m.onChange {
			go notify()
		}
	}
}

type monitored struct {
	monitor *Monitor
	next    http.RoundTripper
}

func (t monitored) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(req)
	if err == nil && req.Method == http.MethodGet { // While nothing answers, no status could tell of it either.
		t.monitor.note(req, response.StatusCode, time.Now())
	}
	return response, err
}
