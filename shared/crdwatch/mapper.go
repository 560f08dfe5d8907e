package crdwatch

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// lookUpPause is the least time between a look-up that has failed and the next.
const lookUpPause = 100 * time.Millisecond

// pacedMapper lets the kinds of a set take turns. A look-up that fails costs a request to discovery,
// and CRDs come in groups, whose kinds one answer serves.
type pacedMapper struct {
	mapper meta.RESTMapper

	mu       sync.Mutex
	nextTurn time.Time
}

func (m *pacedMapper) lookUp(gvk schema.GroupVersionKind) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	time.Sleep(time.Until(m.nextTurn))
	_, err := m.mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		m.nextTurn = time.Now().Add(lookUpPause)
	}
	return err
}
