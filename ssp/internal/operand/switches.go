package operand

import (
	"strings"

	"keelson.dev/shared/kube"
)

// Presences holds the presence of every optional kind.
type Presences map[*Kind]kube.Presence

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
		case kube.Terminating, kube.Gone:
			return Off
		case kube.Unserved:
			position = Hold
		case kube.Served:
		}
	}
	return position
}

// WhyOff says why an operand is not applied, or is "" if it is.
func (p Presences) WhyOff(o Operand) string {
	var causes []string
	for _, kind := range o.Needs {
		if state := map[kube.Presence]string{kube.Unserved: "does not answer", kube.Terminating: "is being removed", kube.Gone: "is not installed"}[p[kind]]; state != "" {
			causes = append(causes, kind.CRDName()+" "+state)
		}
	}
	return strings.Join(causes, ", and ")
}
