package pass

import (
	"context"
	"fmt"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/finding"
)

// StatusCheck fails while an operator cannot store the status of its own resource. The zero value has no grace.
type StatusCheck struct {
	// Grace is how long storing a status may fail before Err says so. Set it before the manager starts.
	Grace time.Duration

	mu      sync.Mutex
	failing map[client.ObjectKey]storeFailure
}

// storeFailure is a run of passes that stored no status. It is the one fault that a status cannot hold.
type storeFailure struct {
	since time.Time
	err   error
}

// Err returns why the operator has not been able to store a status for longer than the grace, or nil.
func (v *StatusCheck) Err(context.Context) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, failure := range v.failing {
		if time.Since(failure.since) > v.Grace {
			return fmt.Errorf("no status could be stored for more than %s: %w", v.Grace, failure.err)
		}
	}
	return nil
}

// reportWatches makes a finding of each watch that keeps failing. Its Object is the watched resource.
func (p *Pass) reportWatches() {
	for _, failure := range p.writer.Client.Failures() {
		p.Report(finding.Finding{Reason: finding.WatchFailed, Object: failure.Resource, Message: failure.Message})
	}
}

func (p *Pass) carriesHealth() bool { return p.writer.StatusCheck != nil && !p.ignored }

// noteStored records whether the pass has left a true status behind.
func (p *Pass) noteStored(err error) {
	v := p.writer.StatusCheck
	if v == nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	failure, known := v.failing[p.key]
	if err == nil || p.ignored {
		delete(v.failing, p.key)
		return
	}
	if !known {
		failure.since = time.Now()
	}
	if v.failing == nil {
		v.failing = map[client.ObjectKey]storeFailure{}
	}
	v.failing[p.key] = storeFailure{failure.since, err}
}
