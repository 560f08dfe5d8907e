package cache

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Failure is a watch that the API server keeps refusing.
type Failure struct {
	// Resource is the plural of the watched kind.
	Resource, Message string
}

// Failures returns the watches that keep failing, in a fixed order.
func (c *Cache) Failures() (failures []Failure) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.stores {
		s.locked(func() {
			if s.failure.lasts {
				message := fmt.Sprintf("the watch of %s keeps failing: %s", s.Kind.Plural, http.StatusText(s.failure.status))
				failures = append(failures, Failure{Resource: s.Kind.Plural, Message: message})
			}
		})
	}
	slices.SortFunc(failures, func(a, b Failure) int { return cmp.Compare(a.Message, b.Message) })
	return slices.Compact(failures)
}

// failure is a run of refused attempts to watch.
type failure struct {
	since  time.Time
	status int
	lasts  bool
}

// with adds an attempt that has failed. While nothing answers at all, no status could tell of it either.
func (f failure) with(err error, now time.Time, grace time.Duration) failure {
	refusal, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered {
		return f
	}
	status := int(refusal.Status().Code)
	if status != http.StatusUnauthorized && status != http.StatusForbidden && status < http.StatusInternalServerError {
		return failure{}
	}
	since := cmp.Or(f.since, now)
	return failure{since: since, status: status, lasts: now.Sub(since) >= grace}
}

func (c *Cache) editFailure(s *store, next func(failure) failure) {
	s.locked(func() {
		lasted := s.failure.lasts
		s.failure = next(s.failure)
		if s.failure.lasts != lasted {
			go c.FailuresChanged.Raise() // Its handlers may read, which takes these locks.
		}
	})
}
