package apply

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"keelson.dev/shared/finding"
	"keelson.dev/shared/timing"
)

// arena plays out a fight over one object, on a clock of its own.
type arena struct {
	*budget
	write
	now time.Time
}

func emptyArena(about aspect) *arena {
	return &arena{budget: newBudget(timing.Default()), write: write{subject: subject{"Widget", "Widget w", about}}, now: time.Unix(1e9, 0)}
}

// newArena returns a field whose free repairs are used up, by a rival that reverts each after the pause.
func newArena(pause time.Duration) *arena {
	a := emptyArena(content)
	for range freeRepairs {
		a.revert(pause, "rival", "size")
	}
	return a
}

// revert has a rival change fields after a pause. They are repaired as soon as that is allowed.
func (a *arena) revert(pause time.Duration, rival string, fields ...string) (*Contest, time.Duration) {
	a.now, a.fields, a.rivals = a.now.Add(pause), fields, []string{rival}
	contest, wait := a.delay(a.write, a.now)
	a.now = a.now.Add(wait)
	a.landed(a.write, a.now)
	return contest, wait
}

func TestRepairsAreFreeAtFirstAndThenBackOff(t *testing.T) {
	a := emptyArena(content)
	var waits []float64
	for range 8 {
		contest, wait := a.revert(0, "rival", "size")
		assert.Equal(t, wait > 0, contest != nil)
		waits = append(waits, wait.Seconds())
	}
	assert.Equal(t, []float64{0, 0, 0, 2, 4, 8, 10, 10}, waits)
}

func TestWhatIsNoFight(t *testing.T) {
	for name, change := range map[string]func(*arena){
		"another object":              func(a *arena) { a.name = "Widget other" },
		"a new goal":                  func(a *arena) { a.goal = digestOf(2) },
		"an edit long after the last": func(a *arena) { a.now = a.now.Add(time.Minute + time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			a := newArena(0)
			change(a)
			contest, wait := a.revert(0, "rival", "size")
			assert.Nil(t, contest)
			assert.Zero(t, wait)
		})
	}
}

func TestAnOrdinaryEditDoesNotWaitForAFight(t *testing.T) {
	contest, wait := newArena(0).revert(0, "rival", "colour", "size")
	assert.Zero(t, wait)
	assert.Equal(t, []string{"size"}, contest.Fields)
}

func TestRivalsAccumulateSoThatTheMessageSettles(t *testing.T) {
	a := newArena(0)
	a.revert(0, "b", "size")
	a.revert(0, "a", "size")
	contest, _ := a.revert(0, "b", "size")
	assert.Equal(t, "field manager a, b keeps changing size of Widget w", contest.String())
}

func TestAFightEndsWhenTheRivalHasBeenQuiet(t *testing.T) {
	for _, tc := range []struct {
		name         string
		pause, quiet time.Duration
	}{
		{"a quick rival is soon believed", 0, 5 * time.Second},
		{"a slow rival does not make the condition flap", 30 * time.Second, 90 * time.Second},
	} {
		t.Run(tc.name, func(t *testing.T) {
			a := newArena(tc.pause)
			a.revert(tc.pause, "rival", "size")

			contest, wait := a.unneeded(a.subject, a.now.Add(tc.quiet-time.Second))
			assert.NotNil(t, contest)
			assert.Equal(t, time.Second, wait)

			contest, wait = a.unneeded(a.subject, a.now.Add(tc.quiet))
			assert.Nil(t, contest)
			assert.Zero(t, wait)
			assert.Empty(t, a.fights, "the next edit is repaired at once")
		})
	}
}

// Another controller may find nothing to change in the object, since it minds other fields.
func TestAFightLastsWhileARepairIsHeldBack(t *testing.T) {
	a := newArena(0)
	for range 4 {
		a.revert(0, "rival", "size")
	}
	_, hold := a.delay(a.write, a.now)
	assert.Equal(t, 10*time.Second, hold)

	contest, _ := a.unneeded(a.subject, a.now.Add(hold))
	assert.NotNil(t, contest)
	contest, _ = a.unneeded(a.subject, a.now.Add(hold+5*time.Second))
	assert.Nil(t, contest, "someone else has made the repair")
}

func TestOldRecordsAreSwept(t *testing.T) {
	a := newArena(0)
	a.name = "Widget other"
	a.revert(2*time.Minute, "rival", "size")
	assert.Len(t, a.fights, 1)
}

func TestContestCondition(t *testing.T) {
	assert.Equal(t, metav1.ConditionFalse, finding.List{}.ContestCondition().Status)

	c := finding.List{{Reason: finding.Contested, Message: Contest{Object: "Widget w", Fields: []string{"size"}}.String()}}.ContestCondition()
	assert.Equal(t, metav1.ConditionTrue, c.Status)
	assert.Equal(t, "a writer that leaves no field manager keeps changing size of Widget w", c.Message)
}

func TestCreationsAreBudgeted(t *testing.T) {
	for name, tc := range map[string]struct {
		life      time.Duration
		ownDelete bool
		firstHeld int
	}{
		"a rival deletes at once":        {0, false, freeRepairs},
		"a user deletes now and then":    {6 * time.Second, false, -1},
		"we replace the object for ever": {0, true, 1 + freeReplacements},
	} {
		a := emptyArena(existence)
		var held []bool
		for range 20 {
			contest, _ := a.revert(tc.life, "", string(existence))
			held = append(held, contest != nil && contest.KeepsDeleting())
			if tc.ownDelete {
				a.landed(write{subject: subject{a.kind, a.name, absence}}, a.now)
			}
		}
		assert.Equal(t, tc.firstHeld, slices.Index(held, true), name)
	}
}

func TestRetriesThinOutWhenManyObjectsFail(t *testing.T) {
	for objects, limit := range map[int]struct{ least, most int }{1: {6, 10}, 200: {150, 350}} {
		b, start, attempts := newBudget(timing.Default()), time.Unix(1e9, 0), 0
		for elapsed := time.Duration(0); elapsed < time.Minute; elapsed += 100 * time.Millisecond {
			for i := range objects {
				if w := (write{subject: subject{"Widget", strconv.Itoa(i), existence}}); b.heldBack(w, start.Add(elapsed)) == nil {
					assert.Error(t, b.refused(w, errors.New("over quota"), start.Add(elapsed)))
					attempts += int(elapsed / (30 * time.Second))
				}
			}
		}
		assert.GreaterOrEqual(t, attempts, limit.least, "in the second half minute, with %d objects", objects)
		assert.LessOrEqual(t, attempts, limit.most, "in the second half minute, with %d objects", objects)
	}
}

func TestAConflictThatLastsIsAFailure(t *testing.T) {
	a, conflict := emptyArena(content), apierrors.NewConflict(schema.GroupResource{}, "w", errors.New("changed"))
	for range freeConflicts + 1 {
		assert.True(t, apierrors.IsConflict(a.refused(a.write, conflict, a.now)))
	}
	err := a.refused(a.write, conflict, a.now.Add(5*time.Second))
	assert.False(t, apierrors.IsConflict(err))
	assert.ErrorContains(t, err, "every attempt ends in a conflict")
}
