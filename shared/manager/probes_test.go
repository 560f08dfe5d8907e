package manager

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestProbes(t *testing.T) {
	var fault error
	readiness := &Readiness{}
	readiness.Add("cache", func(context.Context) error { return nil })
	readiness.Add("stack", func(context.Context) error { return fault })
	server := probeServer("", readiness)
	assert.False(t, server.NeedLeaderElection(), "a standby answers too")

	silent := errors.New("SSP is silent")
	for _, tc := range []struct {
		name, path string
		fault      error
		want       string
	}{
		{"a fault fails readiness, and says why", "/readyz", silent, "503 stack: SSP is silent\n"},
		{"liveness ignores it", "/healthz", silent, "200 ok\n"},
		{"the failing check is served alone", "/readyz/stack", silent, "503 stack: SSP is silent\n"},
		{"another check is not affected", "/readyz/cache", silent, "200 ok\n"},
		{"readiness returns when the fault ends", "/readyz", nil, "200 ok\n"},
		{"an unknown check does not pass", "/readyz/typo", nil, "404 404 page not found\n"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			fault = tc.fault
			response := httptest.NewRecorder()
			server.Server.Handler.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, tc.path, nil))
			assert.Equal(t, tc.want, fmt.Sprint(response.Code, " ", response.Body))
		})
	}
}
