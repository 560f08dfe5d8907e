package manager

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Readiness collects the checks behind /readyz. It replaces the manager's own endpoint, which withholds
// the reason for a failure.
type Readiness struct {
	checks []readinessCheck
}

type readinessCheck struct {
	name  string
	check func(context.Context) error
}

// Add registers a check, also served alone at /readyz/<name>. It must be called during Setup.
// No check may depend on leadership, or a rolling update would wait for itself.
func (r *Readiness) Add(name string, check func(context.Context) error) {
	r.checks = append(r.checks, readinessCheck{name: name, check: check})
}

func (r *Readiness) serve(w http.ResponseWriter, req *http.Request) {
	only := req.PathValue("check")
	known := only == ""
	for _, c := range r.checks {
		if only != "" && only != c.name {
			continue
		}
		known = true
		if err := c.check(req.Context()); err != nil {
			http.Error(w, fmt.Sprintf("%s: %v", c.name, err), http.StatusServiceUnavailable)
			return
		}
	}
	if !known {
		http.NotFound(w, req)
		return
	}
	ok(w, req)
}

func ok(w http.ResponseWriter, _ *http.Request) {
	_, _ = fmt.Fprintln(w, "ok")
}

// probeServer serves the probes. Liveness says only that the process answers: no restart mends a cluster.
func probeServer(address string, readiness *Readiness) *manager.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("/healthz", ok)
	mux.HandleFunc("/readyz", readiness.serve)
	mux.HandleFunc("/readyz/{check}", readiness.serve)
	return &manager.Server{Name: "probes", Server: &http.Server{Addr: address, Handler: mux, ReadHeaderTimeout: 10 * time.Second}}
}
