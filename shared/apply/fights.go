package apply

import (
	"crypto/sha256"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

const (
	// freeRepairs is how often one field is written at once, before it counts as contested.
	freeRepairs = 3
	// repairMemory is how far apart two repairs can be and still count together.
	repairMemory = time.Minute

	firstHold = 2 * time.Second
	maxHold   = 10 * time.Second

	// A fight is over when the rival has been quiet for minCalm, and for calmFactor times as long as it
	// has ever taken to strike back. A slow rival therefore does not make the condition flap.
	minCalm    = 5 * time.Second
	calmFactor = 3
)

// identity tells one fight from the next: a new object or a new intent starts afresh.
type identity struct {
	name   string
	uid    types.UID
	intent func() [sha256.Size]byte // Lazy, since most objects have no record to compare it with.
}

// fights remembers recent repairs. A restart loses it, which costs a few repairs and changes no decision.
type fights struct {
	mu        sync.Mutex
	records   map[string]*record
	lastSweep time.Time
}

type record struct {
	uid        types.UID
	intent     [sha256.Size]byte
	repairs    map[string]int
	lastRepair time.Time

	struckBack    bool // The rival has undone the last repair.
	slowestStrike time.Duration
	hold          time.Duration
	contest       *Contest
}

func newFights() *fights {
	return &fights{records: map[string]*record{}}
}

// drifted notes that fields are wrong, and returns how long their repair must wait.
func (f *fights) drifted(id identity, fields, rivals []string, now time.Time) (*Contest, time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()

	r := f.find(id, now)
	if r == nil {
		return nil, 0
	}
	contested := slices.DeleteFunc(slices.Clone(fields), func(field string) bool { return r.repairs[field] < freeRepairs })
	if !r.struckBack && slices.ContainsFunc(fields, func(field string) bool { return r.repairs[field] > 0 }) {
		r.struckBack = true
		r.slowestStrike = max(r.slowestStrike, now.Sub(r.lastRepair))
	}
	if len(contested) == 0 {
		return r.contest, 0
	}

	if r.contest == nil {
		r.contest, r.hold = &Contest{Object: id.name}, firstHold
	}
	// Names only accumulate, so that the condition's message settles.
	r.contest = &Contest{Object: id.name, Fields: union(r.contest.Fields, contested), Rivals: union(r.contest.Rivals, rivals)}
	if len(contested) < len(fields) {
		return r.contest, 0 // An ordinary edit does not wait for someone else's fight.
	}
	return r.contest, max(0, r.lastRepair.Add(r.hold).Sub(now))
}

// repaired notes that fields have been written.
func (f *fights) repaired(id identity, fields []string, now time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()

	r := f.find(id, now)
	if r == nil {
		r = &record{uid: id.uid, intent: id.intent(), repairs: map[string]int{}}
		f.records[id.name] = r
	}
	for _, field := range fields {
		r.repairs[field]++
	}
	r.lastRepair, r.struckBack, r.hold = now, false, min(2*r.hold, maxHold)

	if now.Sub(f.lastSweep) > repairMemory {
		f.lastSweep = now
		maps.DeleteFunc(f.records, func(_ string, r *record) bool { return r.expired(now) })
	}
}

// calm notes that the object is as wanted. It returns the contest, if one lasts, and when it would end.
func (f *fights) calm(id identity, now time.Time) (*Contest, time.Duration) {
	f.mu.Lock()
	defer f.mu.Unlock()

	r := f.find(id, now)
	if r == nil || r.contest == nil {
		return nil, 0
	}
	if wait := r.lastRepair.Add(r.calmPeriod()).Sub(now); wait > 0 {
		return r.contest, wait
	}
	delete(f.records, id.name)
	return nil, 0
}

// contest returns the last known contest over the named object.
func (f *fights) contest(name string) *Contest {
	f.mu.Lock()
	defer f.mu.Unlock()

	if r := f.records[name]; r != nil {
		return r.contest
	}
	return nil
}

func (f *fights) contestedFields(now time.Time) (count int) {
	f.mu.Lock()
	defer f.mu.Unlock()

	for _, r := range f.records {
		if r.contest != nil && !r.expired(now) {
			count += len(r.contest.Fields)
		}
	}
	return count
}

func (f *fights) find(id identity, now time.Time) *record {
	r := f.records[id.name]
	if r != nil && (r.uid != id.uid || r.intent != id.intent() || r.expired(now)) {
		delete(f.records, id.name)
		return nil
	}
	return r
}

func (r *record) calmPeriod() time.Duration {
	return max(minCalm, calmFactor*r.slowestStrike)
}

func (r *record) expired(now time.Time) bool {
	memory := repairMemory
	if r.contest != nil {
		memory = max(memory, r.calmPeriod())
	}
	return now.Sub(r.lastRepair) > memory
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
