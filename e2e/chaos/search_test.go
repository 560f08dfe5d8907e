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
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/kube"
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
}{{"plain", setup{}}, {"standby", setup{standby: true}}, {"v1", setup{v1: true}}, {"upgraded", setup{released: true}}}

// step is one thing that happens to a cluster. Few wait for the operators.
type step struct {
	name string
	do   func(*search)
}

// families returns the steps by their sort. A sequence draws on a few sorts only, since faults hide where
// the same things meet again and again.
func families(with setup) [][]step {
	return [][]step{edits(), tampering(with), copies(), tenants(), rivals(), outages(with), lifecycle(with)}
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
}

// begun counts the sequences of all clusters.
var begun atomic.Int64

func TestRandomSequences(t *testing.T) {
	first := newSearch(newLab(t, setup{}), 0, map[string]state{})
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		first.setSpec(name)
		first.wanted[name] = first.undisturbedState()
	}
	if !*all {
		first.run(2)
		return
	}
	for cluster := range (*sequences + sequencesPerCluster - 1) / sequencesPerCluster {
		with := setups[cluster%len(setups)]
		t.Run(fmt.Sprintf("%d-%s", cluster, with.name), func(t *testing.T) {
			s := newSearch(newLab(t, with.setup), cluster, first.wanted)
			if with.released {
				s.upgradeFromTheRelease()
			}
			s.run(min(sequencesPerCluster, *sequences-cluster*sequencesPerCluster))
		})
	}
}

func newSearch(l *lab, cluster int, wanted map[string]state) *search {
	s := &search{
		lab: l, random: rand.New(rand.NewPCG(*seed, uint64(cluster))), wanted: wanted, spec: "an own image",
		ledger: ledger{kept: l.usersData}, unbound: map[harness.Operator]bool{},
	}
	s.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: otherTemplatesNamespace}})
	s.admitTenant()
	s.install()
	return s
}

func (s *search) run(count int) {
	var taken []string
	defer func() {
		if s.t.Failed() {
			s.t.Logf("FOUND with seed %d, when %d sequences had begun in all clusters, after:\n%s", *seed, begun.Load(), strings.Join(taken, "\n"))
		}
	}()
	s.must(s.converged)
	for range count {
		begun.Add(1)
		s.importImage()
		taken = append(taken, "a new sequence, from the spec with "+s.spec)
		for _, next := range s.draw() {
			taken = append(taken, time.Now().UTC().Format("  15:04:05.000 ")+next.name)
			next.do(s)
			s.pause(pick[time.Duration](s.random, 0, 0, 30, 100, 300, 1000) * time.Millisecond)
		}
		if s.judge(); s.t.Failed() {
			return
		}
	}
	s.t.Logf("%d sequences of %d steps in all", count, len(taken)-count)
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

// try is for a write that an earlier step may have made impossible, by taking its object or its kind away.
func (s *search) try(err error) bool {
	s.t.Helper()
	if err != nil && !kube.IsAbsent(err) && !apierrors.IsMethodNotSupported(err) && !strings.Contains(err.Error(), "terminating") {
		s.t.Log("a step had no effect:", err)
	}
	return err == nil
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
