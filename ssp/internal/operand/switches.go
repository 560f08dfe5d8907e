package operand

import (
	"slices"
	"strings"
)

// Presence says whether an optional kind can be used.
type Presence int

// The presences. Only the last two, which the API server has confirmed, ever cause a deletion.
const (
	// Unserved means that the CRD exists but does not answer: it is new, or the API server is starting.
	Unserved Presence = iota
	Served
	Terminating
	Gone
)

// Presences holds the presence of every optional kind.
type Presences map[*Kind]Presence

// Switch says what to do with an operand.
type Switch int

// The positions of a Switch.
const (
	// Hold leaves the operand's objects as they are.
	Hold Switch = iota
	// On applies them.
	On
	// Off deletes them.
	Off
)

// Switch returns what the kinds that the operand needs allow.
func (p Presences) Switch(o Operand) Switch {
	position := On
	for _, kind := range o.Needs {
		switch p[kind] {
		case Terminating, Gone:
			return Off
		case Unserved:
			position = Hold
		case Served:
		}
	}
	return position
}

// WhyOff says why an operand is not applied, or is "" if it is.
func (p Presences) WhyOff(o Operand) string {
	var causes []string
	for _, kind := range o.Needs {
		if state := map[Presence]string{Unserved: "does not answer", Terminating: "is being removed", Gone: "is not installed"}[p[kind]]; state != "" {
			causes = append(causes, kind.CRD()+" "+state)
		}
	}
	return strings.Join(causes, ", and ")
}

// Guards splits the operands into those that last through a teardown, and the others.
func Guards() (guards, others []Operand) {
	for _, o := range All {
		if o.GuardsData {
			guards = append(guards, o)
		} else {
			others = append(others, o)
		}
	}
	return guards, others
}

// DemandTeardown reports whether an essential operand is off.
func (p Presences) DemandTeardown() bool {
	return slices.ContainsFunc(All, func(o Operand) bool { return o.Essential && p.Switch(o) == Off })
}

// MissingCRDs names the CRDs that an essential operand needs and cannot use.
func (p Presences) MissingCRDs() []string {
	return collect(func(o Operand) (missing []string) {
		for _, kind := range o.Needs {
			if o.Essential && p[kind] != Served {
				missing = append(missing, kind.CRD())
			}
		}
		return missing
	})
}
