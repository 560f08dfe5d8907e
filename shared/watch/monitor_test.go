package watch

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestMonitor(t *testing.T) {
	const watch, list = "/api/v1/nodes?watch=true", "/api/v1/nodes"
	type answer struct {
		second int
		url    string
		status int
	}
	refused := []answer{{0, watch, 403}, {20, watch, 403}}
	for name, tc := range map[string]struct {
		answers []answer
		askedAt int
		fails   bool
	}{
		"a watch that keeps being refused":    {refused, 21, true},
		"a list that works does not mend it":  {append(refused, answer{21, list, 200}), 22, true},
		"a watch that works does":             {append(refused, answer{21, watch, 200}), 22, false},
		"a watch that nobody tries any more":  {refused, 100, false},
		"a restart of the API server":         {[]answer{{0, watch, 503}, {5, watch, 503}}, 30, false},
		"a kind that has gone":                {[]answer{{0, watch, 404}, {20, watch, 404}}, 21, false},
		"a pass's own list is not its matter": {[]answer{{0, list, 500}, {20, list, 500}}, 21, false},
	} {
		var m Monitor
		for _, a := range tc.answers {
			m.note(httptest.NewRequestWithContext(t.Context(), http.MethodGet, a.url, nil), a.status, time.Unix(int64(a.second), 0))
		}
		var want []Failure
		if tc.fails {
			want = []Failure{{"nodes", "the watch of nodes keeps failing: Forbidden"}}
		}
		assert.Equal(t, want, m.Failures(time.Unix(int64(tc.askedAt), 0)), name)
	}
}
