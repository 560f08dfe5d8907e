package apply

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"time"

	"keelson.dev/shared/timing"
)

const (
	// freeRepairs is how often one field is written at once, before it counts as contested.
	freeRepairs = 3
	// freeReplacements is the same for creating an object that we have deleted ourselves.
	freeReplacements = 12
	// A fight is settled when the rival has been quiet for quietFactor times as long as it has ever taken
	// to revert a write. A slow rival therefore does not make the condition flap.
	quietFactor = 3
)

// aspect is what a write is about. Existence, absence and status also name the contested field.
type aspect string

const (
	content   aspect = "content"
	existence aspect = "existence"
	absence   aspect = "absence"
	status    aspect = "status"

	dryRun aspect = "dry run"
	// storedStatus is no write. Its goal is what the API server made of our last status.
	storedStatus aspect = "stored status"
)

func (a aspect) isLifecycle() bool { return a == existence || a == absence }

type digest = [sha256.Size]byte

// subject is what one count of the budget is kept for.
type subject struct {
	kind, name string
	aspect     aspect
}

// write is a request, as the budget sees it.
type write struct {
	subject
	// goal tells one fight from the next: a write with another goal starts afresh.
	goal digest
	// attempt, if set, tells apart writes with one goal, of which one may be refused and another accepted.
	attempt digest
	// fields are those that the write changes, and rivals the field managers that had set them.
	fields, rivals []string
}

// budget limits the writes to each object name, under every verb. It thins out those that are reverted, which is
// a fight, and those that are refused. A restart loses it, which costs a few writes and changes no decision.
type budget struct {
	timing.Timings

	mu        sync.Mutex
	fights    map[subject]*fight
	refusals  map[subject]*refusal
	lastSweep time.Time
}

func newBudget(timings timing.Timings) *budget {
	return &budget{Timings: timings, fights: map[subject]*fight{}, refusals: map[subject]*refusal{}}
}

type fight struct {
	goal       digest
	repairs    map[string]int
	lastRepair time.Time
	// replacing means that we have deleted the object ourselves since we last created it.
	replacing    bool
	replacements int

	reverted           bool // The rival has undone the last repair.
	lastRevert         time.Time
	longestRevertDelay time.Duration
	hold               time.Duration
	contest            *Contest
}

// delay notes that a write is needed, and returns the fight that it belongs to, if any, and how long it must wait.
func (b *budget) delay(w write, now time.Time) (*Contest, time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f := b.fightFor(w, now)
	if f == nil {
		return nil, 0
	}
	if !f.reverted && slices.ContainsFunc(w.fields, func(field string) bool { return f.repairs[field] > 0 }) {
		f.reverted, f.longestRevertDelay = true, max(f.longestRevertDelay, now.Sub(f.lastRepair))
	}
	if w.aspect.isLifecycle() && f.contest == nil && f.longestRevertDelay > b.ShortLife {
		delete(b.fights, w.subject)
		return nil, 0
	}
	contested := slices.DeleteFunc(slices.Clone(w.fields), f.isFree)
	if len(contested) == 0 {
		return f.contest, 0
	}
	if f.contest == nil {
		f.contest, f.hold = &Contest{}, b.FirstHold
	}
	if w.aspect.isLifecycle() {
		f.hold, f.lastRevert = b.MaxHold, now // Each new object costs other controllers writes too.
	}
	// Names only accumulate, so that the condition's message settles.
	f.contest = &Contest{Object: w.name, Fields: union(f.contest.Fields, contested), Rivals: union(f.contest.Rivals, w.rivals)}
	if len(contested) < len(w.fields) {
		return f.contest, 0 // An ordinary edit does not wait for someone else's fight.
	}
	return f.contest, max(0, f.lastRepair.Add(f.hold).Sub(now))
}

// landed notes that a write has been made.
func (b *budget) landed(w write, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.refusals, w.subject)
	f := b.fightFor(w, now)
	if f == nil {
		f = &fight{repairs: map[string]int{}}
		b.fights[w.subject] = f
	}
	if f.replacing {
		f.replacements++
	} else {
		for _, field := range w.fields {
			f.repairs[field]++
		}
	}
	f.goal, f.lastRepair, f.reverted, f.replacing, f.hold = w.goal, now, false, false, min(2*f.hold, b.MaxHold)

	switch w.aspect {
	case existence:
		delete(b.fights, subject{w.kind, w.name, absence})
	case absence:
		if created := b.fights[subject{w.kind, w.name, existence}]; created != nil {
			created.replacing = true
		}
	}
	b.sweep(now)
}

// unneeded notes that no write is needed. It returns the fight, if one lasts, and when that would be settled.
func (b *budget) unneeded(s subject, now time.Time) (*Contest, time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.refusals, s)
	f := b.fights[s]
	if f == nil || f.contest == nil {
		return nil, 0
	}
	if wait := b.settledAt(f).Sub(now); wait > 0 {
		return f.contest, wait
	}
	delete(b.fights, s)
	return nil, 0
}

// lastGoal returns the goal of the last write that landed, if that was recent.
func (b *budget) lastGoal(s subject) (goal digest, known bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if f := b.fights[s]; f != nil {
		return f.goal, true
	}
	return digest{}, false
}

// contest returns the last known fight over a subject.
func (b *budget) contest(s subject) *Contest {
	b.mu.Lock()
	defer b.mu.Unlock()
	if f := b.fights[s]; f != nil {
		return f.contest
	}
	return nil
}

func (b *budget) contestedFields(now time.Time) (count int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, f := range b.fights {
		if f.contest != nil && !b.isOver(f, now) {
			count += len(f.contest.Fields)
		}
	}
	return count
}

// fightFor forgets a fight that is over, or was about something else. A rival's deletions count whatever the goal.
func (b *budget) fightFor(w write, now time.Time) *fight {
	f := b.fights[w.subject]
	if f != nil && (b.isOver(f, now) || f.goal != w.goal && (f.replacing || !w.aspect.isLifecycle())) {
		delete(b.fights, w.subject)
		return nil
	}
	return f
}

func (b *budget) sweep(now time.Time) {
	if now.Sub(b.lastSweep) > b.RepairMemory {
		b.lastSweep = now
		maps.DeleteFunc(b.fights, func(_ subject, f *fight) bool { return b.isOver(f, now) })
		maps.DeleteFunc(b.refusals, func(_ subject, r *refusal) bool { return b.isForgotten(r, now) })
	}
}

func (f *fight) isFree(field string) bool {
	if f.replacing {
		return f.replacements < freeReplacements
	}
	return f.repairs[field] < freeRepairs
}

func (b *budget) settledAt(f *fight) time.Time {
	if !f.lastRevert.IsZero() {
		return f.lastRevert.Add(b.MaxHold + b.MinQuiet) // Another controller may make the object while we hold back.
	}
	quiet := max(b.MinQuiet, quietFactor*f.longestRevertDelay)
	if f.reverted {
		quiet = max(quiet, f.hold+b.MinQuiet) // While we hold back, the rival has nothing to revert.
	}
	return f.lastRepair.Add(quiet)
}

func (b *budget) isOver(f *fight, now time.Time) bool {
	return now.Sub(f.lastRepair) > b.RepairMemory && (f.contest == nil || now.After(b.settledAt(f)))
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
