package stack

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func TestAStandbyIsReadyAndTakesOver(t *testing.T) {
	t.Parallel()
	for name, endLeader := range map[string]func(*testing.T, *harness.Replica){
		"from a leader that stops":     func(t *testing.T, r *harness.Replica) { require.NoError(t, r.Stop(t.Context())) },
		"from a leader that is killed": func(_ *testing.T, r *harness.Replica) { r.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			s := newStack(t)
			box := s.Sandbox("it signals single processes")
			leaders, standbys := map[harness.Operator]*harness.Replica{}, map[harness.Operator]*harness.Replica{}
			for _, op := range harness.Operators {
				leaders[op], standbys[op] = box.Replicas(op)[0], box.AddReplica(op)
				s.WaitReady(op)
			}
			assertOnlyWriters := func(since harness.Mark, writers map[harness.Operator]*harness.Replica) {
				for op, writer := range writers {
					writes := s.WritesSince(since).By(op)
					assert.NotEmpty(t, writes)
					assert.Empty(t, writes.Where(func(e harness.Entry) bool { return e.Replica != writer.Name() }))
				}
			}

			s.install()
			s.Settle()
			assertOnlyWriters(0, leaders)

			for _, leader := range leaders {
				endLeader(t, leader)
			}
			mark := s.Mark()
			s.uninstall()
			assertOnlyWriters(mark, standbys)
		})
	}
}

func TestAStandbyAgreesOnReadiness(t *testing.T) {
	s := newStack(t, harness.Stopped(harness.SSP), harness.With(harness.HCO, harness.Args("--component-deadline=1s")))
	standby := s.Sandbox("it probes a single process").AddReplica(harness.HCO)
	s.Create(the.HyperConverged())
	s.Eventually(func(c *assert.CollectT) { assert.ErrorContains(c, standby.Ready(t.Context()), "SSP has no conditions") })
	assert.NoError(t, standby.Healthy(t.Context()))
	s.Start(harness.SSP)
	s.WaitReady(harness.HCO)
}

func TestOperatorsRideOutTheAPIServer(t *testing.T) {
	patient := harness.Args("--leader-elect-lease-duration=120s", "--leader-elect-renew-deadline=90s")
	s := newStack(t, harness.With(harness.HCO, patient), harness.With(harness.SSP, patient), harness.With(harness.CDI, patient))
	box := s.Sandbox("it stalls and restarts the API server")
	s.install()
	s.Settle()
	mark := s.Mark()

	box.PauseAPIServer()
	s.Consistently(30*time.Second, func(t require.TestingT) {
		for _, op := range harness.Operators {
			assert.Len(t, box.Replicas(op), 1, "%s has exited", op.Name())
		}
	})
	box.ResumeAPIServer()
	box.RestartAPIServer()
	s.AssertQuietSince(mark, the.HyperConverged(), the.SSP(), the.CDI())

	s.Delete(the.DataSource("rhel9"))
	s.WaitExists(the.DataSource("rhel9"))
	s.uninstall()
}
