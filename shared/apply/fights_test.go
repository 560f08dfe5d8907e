package apply

import (
	"crypto/sha256"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// arena plays out a fight over one object, on a clock of its own.
type arena struct {
	*fights
	id  identity
	now time.Time
}

func intentNumber(n byte) func() [sha256.Size]byte {
	return func() [sha256.Size]byte { return [sha256.Size]byte{n} }
}

// newArena returns a field whose free repairs are used up, by a rival that strikes after each pause.
func newArena(pause time.Duration) *arena {
	a := &arena{fights: newFights(), id: identity{name: "Widget w", uid: "1", intent: intentNumber(1)}, now: time.Unix(1e9, 0)}
	for range freeRepairs {
		a.strike(pause, "rival", "size")
	}
	return a
}

// strike has a rival change fields after a pause. They are repaired as soon as that is allowed.
func (a *arena) strike(pause time.Duration, rival string, fields ...string) (*Contest, time.Duration) {
	a.now = a.now.Add(pause)
	contest, wait := a.drifted(a.id, fields, []string{rival}, a.now)
	a.now = a.now.Add(wait)
	a.repaired(a.id, fields, a.now)
	return contest, wait
}

func TestRepairsAreFreeAtFirstAndThenBackOff(t *testing.T) {
	a := newArena(0)
	a.fights = newFights()
	var waits []float64
	for range 8 {
		contest, wait := a.strike(0, "rival", "size")
		assert.Equal(t, wait > 0, contest != nil)
		waits = append(waits, wait.Seconds())
	}
	assert.Equal(t, []float64{0, 0, 0, 2, 4, 8, 10, 10}, waits)
}

func TestWhatIsNoFight(t *testing.T) {
	for name, change := range map[string]func(*arena){
		"another object":              func(a *arena) { a.id.name = "Widget other" },
		"a recreated object":          func(a *arena) { a.id.uid = "2" },
		"a new intent":                func(a *arena) { a.id.intent = intentNumber(2) },
		"an edit long after the last": func(a *arena) { a.now = a.now.Add(repairMemory + time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			a := newArena(0)
			change(a)
			contest, wait := a.strike(0, "rival", "size")
			assert.Nil(t, contest)
			assert.Zero(t, wait)
		})
	}
}

func TestAnOrdinaryEditDoesNotWaitForAFight(t *testing.T) {
	contest, wait := newArena(0).strike(0, "rival", "colour", "size")
	assert.Zero(t, wait)
	assert.Equal(t, []string{"size"}, contest.Fields)
}

func TestRivalsAccumulateSoThatTheMessageSettles(t *testing.T) {
	a := newArena(0)
	a.strike(0, "b", "size")
	a.strike(0, "a", "size")
	contest, _ := a.strike(0, "b", "size")
	assert.Equal(t, "field manager a, b keeps changing size of Widget w", contest.String())
}

func TestAFightEndsWhenTheRivalHasBeenQuiet(t *testing.T) {
	for _, tc := range []struct {
		name        string
		pause, calm time.Duration
	}{
		{"a quick rival is soon believed", 0, 5 * time.Second},
		{"a slow rival does not make the condition flap", 30 * time.Second, 90 * time.Second},
	} {
		t.Run(tc.name, func(t *testing.T) {
			a := newArena(tc.pause)
			a.strike(tc.pause, "rival", "size")

			contest, wait := a.calm(a.id, a.now.Add(tc.calm-time.Second))
			assert.NotNil(t, contest)
			assert.Equal(t, time.Second, wait)

			contest, wait = a.calm(a.id, a.now.Add(tc.calm))
			assert.Nil(t, contest)
			assert.Zero(t, wait)
			assert.Empty(t, a.records, "the next edit is repaired at once")
		})
	}
}

func TestOldRecordsAreSwept(t *testing.T) {
	a := newArena(0)
	a.id.name = "Widget other"
	a.strike(2*repairMemory, "rival", "size")
	assert.NotContains(t, a.records, "Widget w")
}

func TestContestCondition(t *testing.T) {
	assert.Equal(t, metav1.ConditionFalse, ContestCondition(nil).Status)

	c := ContestCondition([]string{Contest{Object: "Widget w", Fields: []string{"size"}}.String()})
	assert.Equal(t, metav1.ConditionTrue, c.Status)
	assert.Equal(t, "a writer that leaves no field manager keeps changing size of Widget w", c.Message)
}
