package apply

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Intent says what an owner wants of one object.
//
// Whatever Object leaves out belongs to others and survives: labels, annotations, map keys, and the
// defaults that the API server fills in. A list is replaced unless each live item holds the wanted one.
// Whatever the owner wrote earlier and no longer wants is removed.
type Intent struct {
	// Object is the wanted object, typed or unstructured. Its status is ignored.
	Object client.Object

	// Whole lists dotted paths, such as "spec.source", that are ours entirely: anything there that
	// Object lacks is removed. A default that the server fills in there stays.
	Whole []string
	// Normalize, if set, removes from a copy of the wanted and of the live object what carries no
	// meaning, before they are compared.
	Normalize func(content map[string]any)

	// Released lists dotted paths that are another writer's for now, so that what we once wrote there stays.
	Released []string
	// ReleasedLabels are another writer's for now: neither written nor removed.
	ReleasedLabels []string
	// RemovedLabels and RemovedAnnotations must be absent, whoever set them.
	RemovedLabels, RemovedAnnotations []string

	// Adopt takes the object over even if the owner does not recognize it.
	Adopt bool
	// NotOwned sets fields on an object that is someone else's. Nothing but the Removed keys and Whole is removed.
	NotOwned bool

	// IfVersion is for an intent that was derived from the object itself. It is the resourceVersion that
	// was read, or "" if there was no object. If the server holds anything else, nothing is written.
	IfVersion *string
	// JustRead saves Apply its own read. It is the object as the Applier's own client has just given it.
	JustRead client.Object
}

// Outcome says what Apply did.
type Outcome string

// The outcomes of Apply.
const (
	// Unchanged means that the object was as wanted, and nothing was sent.
	Unchanged Outcome = "Unchanged"
	Created   Outcome = "Created"
	Updated   Outcome = "Updated"
	// Held means that another writer keeps reverting the write, which waits for the back-off.
	Held Outcome = "Held"
	// Foreign means that someone else's object has the name. It may be outside the cache, so no event
	// need announce its adoption or removal.
	Foreign Outcome = "Foreign"
	// Terminating means that the object is being deleted, and can be made again once it is gone.
	Terminating Outcome = "Terminating"
	// Missing comes with the error of a creation. After any other error the outcome is empty.
	Missing Outcome = "Missing"
	// Conflict means that the object changed after it was read. The next pass decides again.
	Conflict Outcome = "Conflict"
	// Gone means that the object to edit or to delete no longer exists.
	Gone Outcome = "Gone"
)

// Result describes one call of Apply.
type Result struct {
	Outcome Outcome
	// Name is the object's kind, namespace and name, for messages.
	Name string
	// Object is the latest known state, of the same Go type as the intent's. It is nil if there is none.
	Object client.Object
	// Fields names what an update changed or was to change, and Rivals the other field managers that had set those fields.
	Fields, Rivals []string
	// Contest is set for as long as another writer fights over the object.
	Contest *Contest
	// RetryAfter, if not zero, is when to apply again although no event arrives.
	RetryAfter time.Duration
}

// Contest is a fight over fields of one object.
type Contest struct {
	Object         string
	Fields, Rivals []string
}

// KeepsDeleting reports whether the other writer deletes the object.
func (c Contest) KeepsDeleting() bool { return slices.Contains(c.Fields, string(existence)) }

func (c Contest) String() string {
	switch {
	case c.KeepsDeleting():
		return "another writer keeps deleting " + c.Object
	case slices.Contains(c.Fields, string(absence)):
		return "another writer keeps making " + c.Object + " again"
	}
	rival := "a writer that leaves no field manager"
	if len(c.Rivals) > 0 {
		rival = "field manager " + strings.Join(c.Rivals, ", ")
	}
	return fmt.Sprintf("%s keeps changing %s of %s", rival, strings.Join(c.Fields, ", "), c.Object)
}
