package history

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/resourceversion"
)

// Backlog holds the states of a HyperConverged whose settings are yet to be saved. A pass reads only the latest state,
// so without it a spec that was replaced while another pass ran would be lost. It is safe for concurrent use.
type Backlog struct {
	mu     sync.Mutex
	states []*unstructured.Unstructured
}

// Note adds a state, which must not be changed afterwards. Beyond the limit, the oldest is dropped.
func (b *Backlog) Note(hc *unstructured.Unstructured) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.states) > 0 && Digest(b.states[len(b.states)-1]) == Digest(hc) {
		return
	}
	b.states = append(b.states, hc)
	b.states = slices.Delete(b.states, 0, max(0, len(b.states)-Limit))
}

// Drain hands save the states up to the given one, or all if that is nil. It stops at the first that is not saved,
// which stays for the next time, and reports whether there was none.
func (b *Backlog) Drain(upTo *unstructured.Unstructured, save func(*unstructured.Unstructured) bool) bool {
	b.mu.Lock()
	states := slices.Clone(b.states)
	b.mu.Unlock()
	for _, state := range states {
		if upTo != nil && IsNewer(state, upTo) {
			break
		}
		if !save(state) {
			return false
		}
		b.mu.Lock()
		b.states = slices.DeleteFunc(b.states, func(other *unstructured.Unstructured) bool { return other == state })
		b.mu.Unlock()
	}
	return true
}

// IsNewer reports whether one state of a resource is known to follow another.
func IsNewer(state, other *unstructured.Unstructured) bool {
	order, err := resourceversion.CompareResourceVersion(state.GetResourceVersion(), other.GetResourceVersion())
	return err == nil && order > 0
}
