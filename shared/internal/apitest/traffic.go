package apitest

import (
	"net/http"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"
)

// Traffic counts the requests made with one configuration.
type Traffic struct {
	Reads, Writes atomic.Int64
	hook          atomic.Pointer[func(*http.Request) error]
}

// Observe returns a configuration and its traffic.
func Observe(t *testing.T) (*rest.Config, *Traffic) {
	t.Helper()
	config, traffic := Config(t), &Traffic{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return observer{traffic, next} })
	return config, traffic
}

// Before calls hook ahead of each request. If it returns an error, the request fails with that instead.
func (tr *Traffic) Before(hook func(*http.Request) error) { tr.hook.Store(&hook) }

// BeforeNextWrite calls race once, just before a write is sent.
func (tr *Traffic) BeforeNextWrite(race func()) {
	tr.Before(func(req *http.Request) error {
		if req.Method != http.MethodGet {
			tr.hook.Store(nil)
			race()
		}
		return nil
	})
}

type observer struct {
	*Traffic
	next http.RoundTripper
}

func (o observer) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method == http.MethodGet {
		o.Reads.Add(1)
	} else {
		o.Writes.Add(1)
	}
	if hook := o.hook.Load(); hook != nil {
		if err := (*hook)(req); err != nil {
			return nil, err
		}
	}
	return o.next.RoundTrip(req)
}
