package bench

import (
	"context"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

var measure = flag.Bool("measure", false, "Take the measurements.")

const (
	// restTime is how long the operators idle before their memory is read.
	restTime = 10 * time.Second
	// crdWarmUp is how long the API server counts a CRD as new, and holds each create for two seconds.
	crdWarmUp = 5 * time.Second
	patience  = 10 * time.Minute
)

// meter is a cluster to take figures from. They are reported and never asserted, as they depend on the machine.
type meter struct {
	*harness.Cluster
	t   *testing.T
	box harness.Sandbox
}

func newMeter(t *testing.T, options ...harness.Option) meter {
	t.Helper()
	if !*measure {
		t.Skip("only in 'make bench'")
	}
	c := harness.New(t, append(options, harness.FullSpeed())...)
	time.Sleep(crdWarmUp)
	return meter{Cluster: c, t: t, box: c.Sandbox("it reads the processes' memory")}
}

func (m meter) report(what, format string, args ...any) {
	fmt.Printf("| %s | %s |\n", what, fmt.Sprintf(format, args...))
}

var rssAnon = regexp.MustCompile(`RssAnon:\s+(\d+) kB`)

// memory returns the anonymous memory at rest of the operators, by default HCO, SSP and the stub.
func (m meter) memory(ops ...harness.Operator) string {
	if len(ops) == 0 {
		ops = harness.Operators
	}
	m.Settle()
	time.Sleep(restTime)
	var mib []string
	for _, op := range ops {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", m.box.Replicas(op)[0].PID()))
		require.NoError(m.t, err)
		kib, err := strconv.ParseFloat(string(rssAnon.FindSubmatch(status)[1]), 64)
		require.NoError(m.t, err)
		mib = append(mib, fmt.Sprintf("%.1f", kib/1024))
	}
	return strings.Join(mib, " / ") + " MiB"
}

func (m meter) restart() {
	for _, op := range harness.Operators {
		m.Restart(op)
	}
}

func (m meter) writesSince(mark harness.Mark) string {
	m.Settle()
	writes := m.WritesSince(mark).PastStartUp()
	return fmt.Sprintf("%d / %d / %d", len(writes.By(harness.HCO)), len(writes.By(harness.SSP)), len(writes.By(harness.CDI)))
}

// timeUntil does something, and returns how long the HyperConverged then takes to be as wanted. It is nil once it is gone.
func (m meter) timeUntil(do func(), wanted func(*hcov1.HyperConverged) bool) time.Duration {
	ctx, cancel := context.WithTimeout(m.t.Context(), patience)
	defer cancel()
	watcher, err := m.Client.Watch(ctx, &hcov1.HyperConvergedList{})
	require.NoError(m.t, err)
	defer watcher.Stop()

	start := time.Now()
	do()
	for event := range watcher.ResultChan() {
		hc, _ := event.Object.(*hcov1.HyperConverged)
		if event.Type == "DELETED" {
			hc = nil
		}
		if wanted(hc) {
			return time.Since(start).Round(10 * time.Millisecond)
		}
	}
	require.FailNow(m.t, "the HyperConverged did not get there")
	return 0
}

func (m meter) install(hc *hcov1.HyperConverged) time.Duration {
	return m.timeUntil(func() { m.Create(hc) }, func(hc *hcov1.HyperConverged) bool {
		return hc != nil && hc.Status.SystemHealthStatus == hcov1.SystemHealthHealthy
	})
}

func (m meter) uninstall() time.Duration {
	return m.timeUntil(func() { m.Delete(the.HyperConverged()) }, func(hc *hcov1.HyperConverged) bool { return hc == nil })
}

// waitIdle outlasts work that is too long for Settle.
func (m meter) waitIdle() {
	mark := m.Mark()
	require.NoError(m.t, wait.PollUntilContextTimeout(m.t.Context(), 2*time.Second, patience, false, func(context.Context) (bool, error) {
		idle := len(m.WritesSince(mark)) == 0
		mark = m.Mark()
		return idle, nil
	}))
}

// createMany creates the objects numbered from first up to end.
func (m meter) createMany(first, end int, object func(name string, i int) client.Object) {
	var group errgroup.Group
	group.SetLimit(8)
	for i := first; i < end; i++ {
		group.Go(func() error { return m.Client.Create(m.t.Context(), object(fmt.Sprint("object-", i), i)) })
	}
	require.NoError(m.t, group.Wait())
}

func spread(times []time.Duration) string {
	slices.Sort(times)
	return fmt.Sprintf("%s (%s to %s)", times[len(times)/2], times[0], times[len(times)-1])
}
