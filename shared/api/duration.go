package api

import "time"

// Duration is a length of time in Go's notation, such as 90s or 1h30m.
// ---
// It stays text until it is used: with metav1.Duration, one bad stored value
// would stop a whole list from decoding.
// +kubebuilder:validation:MaxLength=64
// +kubebuilder:validation:XValidation:rule="self.matches('^(0|([0-9.]+(ns|us|µs|ms|s|m|h))+)$') && duration(self) >= duration('0s')",message="must be a duration such as 90s or 1h30m, with hours as the largest unit"
type Duration string

// Parse returns the length of time. An empty Duration is an error.
func (d Duration) Parse() (time.Duration, error) {
	return time.ParseDuration(string(d))
}
