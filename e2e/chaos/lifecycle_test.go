package chaos

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/faults"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

// disturbance is what goes wrong in each scenario of a life. Every part is optional.
type disturbance struct {
	// writes returns a fresh judge of one operator's writes in one scenario.
	writes func() func(faults.Write) faults.Fault
	delay  time.Duration
	// meanwhile runs as soon as the scenario has begun, and returns how many faults it has caused.
	meanwhile func(*lab) int64
}

// lives takes a lab through install, spec change, upgrade and uninstall, again and again.
type lives struct {
	*lab
	// undisturbed is the state that each scenario ended in, the first time.
	undisturbed map[string]state
	injected    atomic.Int64
}

func newLives(t *testing.T) *lives {
	l := &lives{lab: newLab(t, setup{bare: !*all}), undisturbed: map[string]state{}}
	l.live("no fault", disturbance{})
	return l
}

// live returns how many faults it has injected.
func (l *lives) live(what string, d disturbance) int64 {
	l.t.Helper()
	l.injected.Store(0)
	heldBefore := l.heldBack()
	image, version := ownImage(), ""
	serves := func() (err error) {
		version, err = l.healthy()
		if err == nil && l.upgraded != (version == harness.NextVersion) {
			err = fmt.Errorf("still at version %s", version)
		}
		return cmp.Or(l.intact(image), err)
	}

	for _, scenario := range []struct {
		name        string
		begin, then func()
		done        func() error
	}{
		{name: "install", done: serves, begin: func() { l.CreateYAML(manifest(`{` + withImage("@daily", pinned) + `}`)) }, then: func() {
			require.NoError(l.t, l.await(func() error { return l.Client.Get(l.t.Context(), client.ObjectKeyFromObject(image), image) }), what)
			l.Populate(image)
		}},
		{name: "spec change", done: serves, begin: func() {
			l.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: fast, `+withImage("@hourly", pinned)+`}}`)
		}},
		{name: "upgrade", done: serves, begin: l.switchBuild},
		{name: "uninstall", done: func() error { return cmp.Or(l.gone(the.HyperConverged()), l.gone(image)) }, begin: func() { l.Delete(the.HyperConverged()) }},
	} {
		l.disturb(d)
		scenario.begin()
		if d.meanwhile != nil {
			l.injected.Add(d.meanwhile(l.lab))
		}
		if scenario.then != nil {
			scenario.then()
		}
		require.NoError(l.t, l.await(func() error {
			if err := scenario.done(); err != nil {
				return err
			}
			return l.compare(scenario.name, version)
		}), "%s, with %s", scenario.name, what)
		require.NoError(l.t, l.intact(l.usersData...), "%s, with %s", scenario.name, what)
	}
	l.disturb(disturbance{})
	return l.injected.Load() + l.heldBack() - heldBefore
}

func (l *lives) heldBack() (deliveries int64) {
	for _, proxy := range l.proxies {
		deliveries += proxy.HeldBack()
	}
	return deliveries
}

func (l *lives) compare(scenario, version string) error {
	want, known := l.undisturbed[scenario]
	if !known {
		l.Settle()
	}
	got, err := l.observe(version)
	if known || err != nil {
		return cmp.Or(err, got.differenceFrom(want))
	}
	l.undisturbed[scenario] = got
	return nil
}

func (l *lives) disturb(d disturbance) {
	for _, proxy := range l.proxies {
		proxy.DelayWatches(d.delay)
		if d.writes == nil {
			proxy.OnWrite(nil)
			continue
		}
		judge := d.writes()
		proxy.OnWrite(func(write faults.Write) faults.Fault {
			if strings.Contains(write.Path, "/templates/") && !strings.HasSuffix(write.Path, aTemplate) {
				return faults.None // They are written alike, so one stands for all.
			}
			fault := judge(write)
			if fault != faults.None {
				l.injected.Add(1)
			}
			return fault
		})
	}
}

// atWrite strikes each operator at its nth write of each scenario.
func atWrite(n int, fault faults.Fault) disturbance {
	return disturbance{writes: func() func(faults.Write) faults.Fault {
		count := 0
		return func(faults.Write) faults.Fault {
			if count++; count == n {
				return fault
			}
			return faults.None
		}
	}}
}

// differsOnRetry is what need not be the same in a second attempt at one write.
var differsOnRetry = regexp.MustCompile(`"resourceVersion":"\d+"|\d{4}-\d\d-\d\dT[\d:.]+Z`)

// onceEach strikes the first attempt at every write.
func onceEach(fault faults.Fault) disturbance {
	return disturbance{writes: func() func(faults.Write) faults.Fault {
		tried := map[string]bool{}
		return func(w faults.Write) faults.Fault {
			key := w.Method + w.Path + string(differsOnRetry.ReplaceAll(w.Body, nil))
			if strings.Contains(w.Path, "/secrets") {
				key = w.Method + w.Path // Each attempt brings a new private key.
			}
			if tried[key] {
				return faults.None
			}
			tried[key] = true
			return fault
		}
	}}
}

func TestAQuickSliceOfFaults(t *testing.T) {
	if *all {
		t.Skip("the other tests cover it")
	}
	l := newLives(t)
	require.Positive(t, l.live("a crash after write 2", atWrite(2, faults.Crash)))
	require.Positive(t, l.live("the reply to write 1 lost", atWrite(1, faults.LostReply)))
}

func TestACrashAfterEveryWrite(t *testing.T) { sweep(t, faults.Crash) }

// When every write fails, a later failure can hide that an earlier one was mishandled.
func TestEachWriteFailsAlone(t *testing.T) { sweep(t, faults.ServerError) }

// sweep gives each write a life in which it alone is struck.
func sweep(t *testing.T, fault faults.Fault) {
	needsAll(t)
	const shards = 3
	for first := 1; first <= shards; first++ {
		t.Run(fmt.Sprint("from ", first), func(t *testing.T) {
			l := newLives(t)
			var total int64
			for n := first; ; n += shards {
				struck := l.live(fmt.Sprintf("a %s at write %d", fault, n), atWrite(n, fault))
				if total += struck; struck == 0 {
					t.Logf("%d faults in %d lives; no operator made write %d", total, (n-first)/shards, n)
					break
				}
			}
			require.Positive(t, total)
			l.AssertNothingLeft()
		})
	}
}

func TestEveryWriteFailsOnce(t *testing.T) {
	needsAll(t)
	for _, fault := range []faults.Fault{faults.Conflict, faults.TooManyRequests, faults.ServerError, faults.LostReply} {
		t.Run(string(fault), func(t *testing.T) { survives(t, onceEach(fault)) })
	}
}

func TestWatchesFail(t *testing.T) {
	needsAll(t)
	for name, d := range map[string]disturbance{
		"delayed":                 {delay: 500 * time.Millisecond},
		"cut":                     atWrite(2, faults.CutWatches),
		"expired":                 atWrite(2, faults.ExpireWatches),
		"the API server restarts": {meanwhile: restartAPIServer},
	} {
		t.Run(name, func(t *testing.T) { survives(t, d) })
	}
}

// restartAPIServer counts the restart as a fault if it has ended a watch.
func restartAPIServer(l *lab) int64 {
	watcher, err := l.Client.Watch(l.t.Context(), &corev1.NamespaceList{})
	require.NoError(l.t, err)
	defer watcher.Stop()
	l.box.RestartAPIServer()
	for timeout := time.After(harness.Timeout); ; {
		select {
		case _, open := <-watcher.ResultChan():
			if !open {
				return 1
			}
		case <-timeout:
			return 0
		}
	}
}

func survives(t *testing.T, d disturbance) {
	l := newLives(t)
	struck := l.live(t.Name(), d)
	t.Logf("%d faults", struck)
	require.Positive(t, struck, "nothing was injected")
	l.AssertNothingLeft()
	l.AssertQuiet()
}

func needsAll(t *testing.T) {
	t.Helper()
	if !*all {
		t.Skip("only in 'make chaos'")
	}
	t.Parallel()
}
