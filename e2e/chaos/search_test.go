package chaos

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
)

var (
	seed      = flag.Uint64("seed", 1, "Chooses the random sequences.")
	sequences = flag.Int("sequences", 40, "How many of them the whole search runs.")
)

// sequencesPerCluster follow each other with no reset, so what people have left behind piles up.
const sequencesPerCluster = 10

// setups take turns.
var setups = []struct {
	name string
	setup
}{
	{"plain", setup{shortGrace: true}},
	{"standby", setup{standby: true, shortGrace: true}},
	{"v1", setup{v1: true}},
	{"upgraded", setup{released: harness.LastRelease}},
	{"upgraded-from-the-first", setup{released: harness.FirstRelease}},
}

// step is one thing that happens to a cluster. Few wait for the operators.
type step struct {
	name string
	do   func(*search)
}

// families returns the steps by their sort. A sequence draws on a few sorts only, since faults hide where
// the same things meet again and again.
func families(with setup) [][]step {
	return [][]step{edits(), slips(), mishaps(), tampering(with), copies(), tenants(), rivals(), outages(with), lifecycle(with)}
}

// search is one cluster's run of random sequences.
type search struct {
	*lab
	random *rand.Rand
	// wanted is the state that each spec leads to, undisturbed.
	wanted map[string]state
	spec   string
	ledger
	fights  []*fight
	unbound map[harness.Operator]bool
	// names counts those that have been made up.
	names int
	// taken is the record of the steps. skipped is set if the current one could not be carried out.
	taken   []string
	skipped bool
}

// begun counts the sequences of all clusters.
var begun atomic.Int64

var attempts = tally{drawn: map[string]int{}, carried: map[string]int{}}

func TestRandomSequences(t *testing.T) {
	t.Cleanup(func() { attempts.report(t) })
	first := newSearch(newLab(t, setup{}), 0, map[string]state{})
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		first.setSpec(name)
		first.wanted[name] = first.undisturbedState()
	}
	first.setSpec("an own image")
	if !*all {
		first.run(2)
		return
	}
	for cluster := range (*sequences + sequencesPerCluster - 1) / sequencesPerCluster {
		with := setups[cluster%len(setups)]
		t.Run(fmt.Sprintf("%d-%s", cluster, with.name), func(t *testing.T) {
			s := newSearch(newLab(t, with.setup), cluster, first.wanted)
			if with.released != "" {
				s.upgradeFromTheRelease()
			}
			s.run(min(sequencesPerCluster, *sequences-cluster*sequencesPerCluster))
		})
	}
}

func newSearch(l *lab, cluster int, wanted map[string]state) *search {
	s := &search{
		lab: l, random: rand.New(rand.NewPCG(*seed, uint64(cluster))), wanted: wanted, spec: "an own image",
		ledger: ledger{kept: l.usersData, images: images{}}, unbound: map[harness.Operator]bool{},
	}
	s.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: otherTemplatesNamespace}})
	s.Create(worker("amd64"), worker("arm64"))
	s.admitTenant()
	s.install()
	return s
}

func (s *search) run(count int) {
	defer func() {
		if s.t.Failed() {
			s.t.Logf("FOUND with seed %d, when %d sequences had begun in all clusters, after:\n%s", *seed, begun.Load(), strings.Join(s.taken, "\n"))
		}
	}()
	s.must(s.converged)
	steps := 0
	for range count {
		begun.Add(1)
		s.importImages()
		s.taken = append(s.taken, "a new sequence, from the spec with "+s.spec)
		for _, next := range s.draw() {
			s.take(next)
			steps++
		}
		s.judge()
		if s.t.Failed() {
			return
		}
	}
	s.t.Logf("%d sequences of %d steps in all", count, steps)
}

func (s *search) take(next step) {
	s.record(next.name)
	s.skipped = false
	next.do(s)
	attempts.count(next.name, s.skipped)
	s.pause(pick[time.Duration](s.random, 0, 0, 30, 100, 300, 1000) * time.Millisecond)
}

func (s *search) record(what string) {
	s.taken = append(s.taken, time.Now().UTC().Format("  15:04:05.000 ")+what)
}

func (s *search) draw() (drawn []step) {
	sorts := families(s.setup)
	s.random.Shuffle(len(sorts), reflect.Swapper(sorts))
	sorts = sorts[:2+s.random.IntN(3)]
	for range 4 + s.random.IntN(7) {
		drawn = append(drawn, pick(s.random, pick(s.random, sorts...)...))
	}
	return drawn
}

// pause varies where in the operators' work the next step strikes.
func (s *search) pause(d time.Duration) {
	time.Sleep(d)
	s.tend()
}

// must ends the search unless check comes to pass.
func (s *search) must(check func() error) {
	s.t.Helper()
	require.NoError(s.t, s.await(check))
}

// newName returns one that marks an object as a user's.
func (s *search) newName() string {
	s.names++
	return fmt.Sprint(usersPrefix, s.names)
}

// nudge returns a patch that changes nothing of importance.
func (s *search) nudge() client.Patch {
	return s.MergePatch(fmt.Sprintf(`{metadata: {annotations: {example.com/nudge: %s}}}`, s.newName()))
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }
