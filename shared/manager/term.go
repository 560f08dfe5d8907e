package manager

import (
	"errors"
	"net/http"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
)

var (
	errLeaseLapsed = errors.New("this replica's Lease has run out, so another may be the leader")
	errSuperseded  = errors.New("another replica has been the leader meanwhile")
)

// term is this process's time as the leader.
//
// Leader election notices a lost Lease only after several failed renewals. A leader that wakes from a freeze would use that
// time to write what it had decided before, over the work of its successor. So each write first asks whether the term still runs.
type term struct {
	mu sync.Mutex
	// end is zero until this process has been elected.
	end time.Time
	// transitions is how often the Lease had changed hands by then.
	transitions int32
}

// renew sends a write of the Lease, and extends the term if that is accepted.
func (t *term) renew(lease *coordinationv1.Lease, send func() (*coordinationv1.Lease, error)) (*coordinationv1.Lease, error) {
	transitions, isRelease := ptr.Deref(lease.Spec.LeaseTransitions, 0), ptr.Deref(lease.Spec.HolderIdentity, "") == ""
	if t.wasInterrupted(transitions) {
		return nil, errSuperseded
	}
	sent := time.Now() // A standby counts from when it sees the write, which is later.
	stored, err := send()
	if err == nil && !isRelease {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.end, t.transitions = sent.Add(time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0))*time.Second), transitions
	}
	return stored, err
}

// wasInterrupted keeps a former leader from being elected again with its old memory. It exits instead.
func (t *term) wasInterrupted(transitions int32) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.end.IsZero() && transitions > t.transitions
}

// hasLapsed also asks the wall clock, since the monotonic one stands still while a machine is suspended.
func (t *term) hasLapsed(now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.end.IsZero() && (now.After(t.end) || now.Round(0).After(t.end.Round(0)))
}

// fence returns a transport that sends no write while the term has lapsed.
func (t *term) fence(next http.RoundTripper) http.RoundTripper { return fenced{t, next} }

type fenced struct {
	term *term
	next http.RoundTripper
}

func (f fenced) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodGet && f.term.hasLapsed(time.Now()) {
		return nil, errLeaseLapsed
	}
	return f.next.RoundTrip(req)
}
