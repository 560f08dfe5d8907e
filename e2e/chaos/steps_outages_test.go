package chaos

import (
	"time"

	"keelson.dev/e2e/internal/faults"
	"keelson.dev/e2e/internal/harness"
)

const (
	// outageTime is how long a fault lasts, unless it strikes once.
	outageTime = 3 * time.Second
	// longestBackOff is how much later an operator may try again. Nothing shows from outside that it is waiting to.
	longestBackOff = 5 * time.Second
)

// outages are what goes wrong with the operators and the API server.
func outages(with setup) (steps []step) {
	for _, op := range harness.Operators {
		add := func(what string, do func(*search, *faults.Proxy)) {
			steps = append(steps, step{op.Name() + " " + what, func(s *search) {
				s.guardMayBeDown = s.guardMayBeDown || op == harness.HCO
				do(s, s.proxies[op])
			}})
		}
		add("is killed", func(s *search, _ *faults.Proxy) {
			pick(s.random, s.box.Replicas(op)...).Kill()
			s.start(op)
		})
		add("crashes after a write", func(s *search, proxy *faults.Proxy) { proxy.OnWrite(s.soon(faults.Crash)) })
		add("has a write fail", func(s *search, proxy *faults.Proxy) { proxy.OnWrite(s.soon(s.failure())) })
		add("has a write fail, and crashes after the next", func(s *search, proxy *faults.Proxy) { proxy.OnWrite(s.soon(s.failure(), faults.Crash)) })
		add("misses what a write causes", func(s *search, proxy *faults.Proxy) {
			proxy.OnWrite(s.soon(pick(s.random, faults.CutWatches, faults.ExpireWatches)))
		})
		add("cannot read", func(s *search, proxy *faults.Proxy) {
			proxy.FailReads(faults.AnyPath)
			s.endOutage(func() { proxy.FailReads("") })
		})
		add("reads slowly", func(s *search, proxy *faults.Proxy) {
			proxy.DelayReads(500 * time.Millisecond)
			s.after(outageTime, func() { proxy.DelayReads(0) })
		})
		add("hears of changes late", func(s *search, proxy *faults.Proxy) {
			proxy.DelayWatches(time.Second)
			s.after(outageTime, func() { proxy.DelayWatches(0) })
		})
		add("loses its rights", func(s *search, _ *faults.Proxy) { s.unbind(op) })
	}
	if !with.standby { // A leader exits if it cannot renew its Lease.
		steps = append(steps, step{"the API server restarts", func(s *search) {
			s.guardMayBeDown = true
			s.box.RestartAPIServer()
		}})
	}
	return steps
}

func (s *search) endOutage(end func()) {
	s.after(outageTime, end)
	s.allowBackOff(outageTime)
}

// allowBackOff keeps the oracles from judging before the operators have tried again, after a fault of that length.
func (s *search) allowBackOff(fault time.Duration) { s.after(fault+longestBackOff, func() {}) }

func (s *search) failure() faults.Fault {
	return pick(s.random, faults.Conflict, faults.TooManyRequests, faults.ServerError, faults.LostReply)
}

// soon strikes one of the next few writes with the first fault, and each that follows with the next.
func (s *search) soon(planned ...faults.Fault) func(faults.Write) faults.Fault {
	planned = append(make([]faults.Fault, s.random.IntN(4)), planned...)
	return func(faults.Write) (next faults.Fault) {
		if len(planned) > 0 {
			next, planned = planned[0], planned[1:]
		}
		return next
	}
}

func (s *search) unbind(op harness.Operator) {
	if s.unbound[op] {
		return
	}
	rebind := s.Unbind(op)
	s.unbound[op] = true
	s.endOutage(func() {
		rebind()
		s.unbound[op] = false
	})
}
