// Package pause reads the annotations that stop HCO from writing a component for a while. The operator,
// its webhook and the plugin all go by it. Nothing here uses a client or a clock of its own.
//
// Each pause has an annotation of its own, so that a person and a GitOps tool never edit the same key.
// A pause ends because its time has come, and not because anyone has removed the annotation.
package pause

import (
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/conditions"
)

// All is the scope of a pause of the whole stack. Any other scope is the kind of a component.
const All = "all"

const (
	maxReasonBytes = 200
	// lastYear keeps an end, in any time zone, within the four digits that a stored time has for its year.
	lastYear = 9998
)

// Pause is what one annotation asks for.
type Pause struct {
	Scope  string
	Until  time.Time
	Reason string
}

// Scopes returns all that can be paused.
func Scopes() []string {
	scopes := []string{All}
	for _, c := range component.All {
		scopes = append(scopes, c.Kind)
	}
	return scopes
}

// Annotation returns the key of the annotation for a scope.
func Annotation(scope string) string { return hcov1.AnnotationPausePrefix + strings.ToLower(scope) }

// Annotations returns the keys of all that are meant as a pause, valid or not, in order.
func Annotations(hc metav1.Object) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(hc.GetAnnotations())), func(key string) bool {
		return !strings.HasPrefix(key, hcov1.AnnotationPausePrefix)
	})
}

// Value returns the value of the pause's annotation.
func (p Pause) Value() string { return strings.TrimSpace(p.end() + " " + p.Reason) }

// Subject names what is paused.
func (p Pause) Subject() string {
	if p.Scope == All {
		return "the whole stack"
	}
	return p.Scope
}

// Terms says how long the pause lasts and why, as in "until 2030-01-02T15:00:00Z (new storage)".
func (p Pause) Terms() string {
	if p.Reason == "" {
		return "until " + p.end()
	}
	return "until " + p.end() + " (" + conditions.Truncate(p.Reason, maxReasonBytes) + ")"
}

// ResumeCommand returns the command that ends the pause at once.
func (p Pause) ResumeCommand() string {
	if p.Scope == All {
		return "kubectl hco resume"
	}
	return "kubectl hco resume " + strings.ToLower(p.Scope)
}

func (p Pause) String() string { return p.Subject() + " is paused " + p.Terms() }

func (p Pause) end() string { return p.Until.UTC().Format(time.RFC3339) }

// Validate returns what is wrong with the annotations. One that has a mistake pauses nothing.
func Validate(hc metav1.Object) field.ErrorList {
	_, problems := parseAll(hc)
	return problems
}

// Ended returns the pauses whose annotations no longer have any effect.
func Ended(hc metav1.Object, now time.Time) List {
	pauses, _ := parseAll(hc)
	return slices.DeleteFunc(pauses, func(p Pause) bool { return p.Until.After(now) })
}

// InForce returns the pauses that have not ended. Deleting the HyperConverged ends them all,
// because an uninstall may need a component to be repaired first.
func InForce(hc metav1.Object, now time.Time) List {
	if hc.GetDeletionTimestamp() != nil {
		return nil
	}
	pauses, _ := parseAll(hc)
	return slices.DeleteFunc(pauses, func(p Pause) bool { return !p.Until.After(now) })
}

func parseAll(hc metav1.Object) (pauses List, problems field.ErrorList) {
	for _, key := range Annotations(hc) {
		if p, problem := parse(key, hc.GetAnnotations()[key]); problem != nil {
			problems = append(problems, problem)
		} else {
			pauses = append(pauses, p)
		}
	}
	return pauses, problems
}

func parse(key, value string) (Pause, *field.Error) {
	path, scopes := field.NewPath("metadata", "annotations").Key(key), Scopes()
	i := slices.IndexFunc(scopes, func(scope string) bool { return Annotation(scope) == key })
	if i < 0 {
		return Pause{}, field.Invalid(path, field.OmitValueType{}, "the name after the slash must be one of "+strings.ToLower(strings.Join(scopes, ", ")))
	}
	end, reason, _ := strings.Cut(strings.Join(strings.Fields(value), " "), " ")
	until, err := time.Parse(time.RFC3339, end)
	switch {
	case err != nil:
		return Pause{}, field.Invalid(path, conditions.Truncate(value, maxReasonBytes),
			`must be the time at which the pause ends, and then any reason, such as "2030-01-02T15:00:00Z new storage"`)
	case until.Year() > lastYear:
		return Pause{}, field.Invalid(path, end, "must be before the year 9999")
	}
	// The status holds whole seconds, and would differ from a finer time on every pass.
	return Pause{Scope: scopes[i], Until: until.Truncate(time.Second), Reason: reason}, nil
}

// List is some pauses, in the order of their annotations.
type List []Pause

// Of returns the pause that holds a component longest, or nil if none does.
func (l List) Of(kind string) (longest *Pause) {
	for _, p := range l {
		if (p.Scope == All || p.Scope == kind) && (longest == nil || p.Until.After(longest.Until)) {
			longest = &p
		}
	}
	return longest
}
