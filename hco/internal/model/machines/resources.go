package machines

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
)

// Resources are amounts as the scheduler counts them: the CPU in thousandths, and all else whole.
type Resources map[corev1.ResourceName]int64

// ResourcesOf converts a list.
func ResourcesOf(list corev1.ResourceList) Resources {
	amounts := make(Resources, len(list))
	for name, quantity := range list {
		amounts[name] = quantity.Value()
		if name == corev1.ResourceCPU {
			amounts[name] = quantity.MilliValue()
		}
	}
	return amounts
}

// Memory is in bytes.
func (r Resources) Memory() int64 { return r[corev1.ResourceMemory] }

// Add adds other amounts to these.
func (r Resources) Add(other Resources) {
	for name, amount := range other {
		r[name] += amount
	}
}

func (r Resources) subtract(other Resources) {
	for name, amount := range other {
		r[name] -= amount
	}
}

// shortOf returns the resource that does not cover what is wanted, or "". Of several it is always the same, and memory if that is one.
func (r Resources) shortOf(wanted Resources) (short corev1.ResourceName) {
	for name, amount := range wanted {
		switch {
		case amount <= max(r[name], 0):
		case name == corev1.ResourceMemory:
			return name
		case short == "" || name < short:
			short = name
		}
	}
	return short
}

// GiB prints an amount of memory.
func GiB(bytes int64) string { return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30)) }
