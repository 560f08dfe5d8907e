package cache

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/shared/kube"
)

// CRDs come in groups, and each is written several times before it is served. So discovery is asked once they
// have been quiet for discoveryPause, or else after maxDiscoveryPause.
const (
	discoveryPause    = 100 * time.Millisecond
	maxDiscoveryPause = 500 * time.Millisecond
)

// kinds follows the optional kinds, and runs the watches of each while it is served.
type kinds struct {
	cache     *Cache
	discovery discovery.DiscoveryInterface
	start     sync.Once
	wake      chan struct{}

	mu       sync.Mutex
	followed map[schema.GroupVersionKind]*optionalKind
}

type optionalKind struct {
	kind kube.Kind
	// observed is closed once the state rests on an observation.
	observed chan struct{}
	changed  Signal
	// isSettled is set while the kind is known to be served or gone, and its definition has had no news since.
	isSettled atomic.Bool
	// state is under the lock of kinds.
	state kindState
}

type kindState struct {
	presence kube.Presence
	// servedBy is the UID of the definition, once that is known to answer.
	servedBy types.UID
}

func newKinds(c *Cache, discoverer discovery.DiscoveryInterface) *kinds {
	return &kinds{cache: c, discovery: discoverer, wake: make(chan struct{}, 1), followed: map[schema.GroupVersionKind]*optionalKind{}}
}

func (k *kinds) stateOf(kind kube.Kind) kindState {
	k.mu.Lock()
	defer k.mu.Unlock()
	if followed := k.followed[kind.GroupVersionKind]; followed != nil {
		return followed.state
	}
	return kindState{}
}

// checkDefined returns what the client would for a kind that has no definition. The client would read all of discovery first.
func (k *kinds) checkDefined(gvk schema.GroupVersionKind) error {
	if k.stateOf(kube.Kind{GroupVersionKind: gvk}).presence == kube.Gone {
		return &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
	}
	return nil
}

// follow adds a kind for as long as the cache lives.
func (k *kinds) follow(kind kube.Kind) *optionalKind {
	k.mu.Lock()
	followed, isFollowed := k.followed[kind.GroupVersionKind]
	if !isFollowed {
		followed = &optionalKind{kind: kind, observed: make(chan struct{})}
		k.followed[kind.GroupVersionKind] = followed
	}
	k.mu.Unlock()
	if isFollowed {
		return followed
	}

	ctx := k.cache.lifetime
	k.cache.Watch(ctx, Definitions, func(change Change) {
		if change.Key.Name == "" || change.Key.Name == kind.CRDName() {
			k.wakeUp(followed)
		}
	})
	if kind.MayBeAggregated {
		k.cache.Watch(ctx, Scope{Kind: kube.APIService, Name: kind.APIServiceName()}, func(Change) { k.wakeUp(followed) })
	}
	k.start.Do(func() { go k.run(ctx) })
	k.wakeUp(followed)
	return followed
}

func (k *kinds) wakeUp(about *optionalKind) {
	about.isSettled.Store(false)
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// run asks again and again while a kind is defined but not served, since no event announces the end of that.
func (k *kinds) run(ctx context.Context) {
	var due <-chan time.Time
	var pause time.Duration
	var deadline time.Time
	for {
		mayAsk := false
		select {
		case <-ctx.Done():
			return
		case <-k.wake:
			pause = discoveryPause
			if deadline.IsZero() {
				deadline = time.Now().Add(maxDiscoveryPause)
			}
		case <-due:
			mayAsk, pause, deadline = true, min(2*pause, k.cache.timings.Recheck), time.Time{}
		}
		switch settled := k.refreshAll(ctx, mayAsk); {
		case settled:
			due, deadline = nil, time.Time{}
		case deadline.IsZero():
			due = time.After(pause)
		default:
			due = time.After(min(pause, time.Until(deadline)))
		}
	}
}

// refreshAll reports whether every kind is either served or gone.
func (k *kinds) refreshAll(ctx context.Context, mayAsk bool) (settled bool) {
	k.mu.Lock()
	all := maps.Clone(k.followed)
	k.mu.Unlock()

	settled = true
	answers := &discoveryRound{client: k.discovery, mayAsk: mayAsk, resources: map[schema.GroupVersion][]metav1.APIResource{}}
	for _, followed := range all {
		if followed.isSettled.Swap(true) { // It is set beforehand, so that news which comes meanwhile clears it again.
			continue
		}
		kind := followed.kind
		next, err := k.observe(ctx, kind, followed, answers)
		if err == nil { // Otherwise the state stays, since controllers tear things down once a kind has gone.
			k.moveTo(ctx, kind, followed, next)
		} else if ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot tell whether the kind is served", "crd", kind.CRDName())
		}
		if err != nil || next.presence != kube.Gone && next.servedBy == "" {
			followed.isSettled.Store(false)
			settled = false
		}
	}
	return settled
}

func (k *kinds) observe(ctx context.Context, kind kube.Kind, followed *optionalKind, answers *discoveryRound) (kindState, error) {
	definition, err := kube.Definition(ctx, k.cache, kind)
	if definition == nil {
		return kindState{presence: kube.Gone}, err
	}
	// A definition that has been served is not asked about again: discovery is empty while an API server starts.
	served := k.stateOf(kind).servedBy == definition.UID
	switch {
	case served:
	case followed.wasObserved():
		served, err = answers.serves(kind)
	default:
		served, err = k.isMapped(kind)
	}
	state := kindState{presence: kube.Unserved}
	if served {
		state = kindState{presence: kube.Served, servedBy: definition.UID}
	}
	if kube.Deleting(definition) {
		state.presence = kube.Terminating
	}
	return state, err
}

func (o *optionalKind) wasObserved() bool {
	select {
	case <-o.observed:
		return true
	default:
		return false
	}
}

func (k *kinds) moveTo(ctx context.Context, kind kube.Kind, followed *optionalKind, next kindState) {
	last := k.stateOf(kind)
	if next.servedBy != last.servedBy {
		k.emptyStores(kind)
	}

	// The watches start with the new state, so a pass that finds the kind served also finds them to wait for.
	k.cache.mu.Lock()
	for _, s := range k.cache.stores {
		if s.follows(kind) && next.servedBy != last.servedBy {
			k.cache.stopWatch(s)
			if next.servedBy != "" {
				k.cache.startWatch(s)
			}
		}
	}
	k.mu.Lock()
	followed.state = next
	k.mu.Unlock()
	k.cache.mu.Unlock()

	if !followed.wasObserved() {
		close(followed.observed)
	}
	if next != last {
		log.FromContext(ctx).V(1).Info("Optional kind changed", "crd", kind.CRDName(), "presence", next.presence)
		followed.changed.Raise()
	}
}

// emptyStores ends the watches of a kind whose definition has gone. Its objects may have gone with no event.
func (k *kinds) emptyStores(kind kube.Kind) {
	var ended []*store
	k.cache.mu.Lock()
	for _, s := range k.cache.stores {
		if s.follows(kind) && s.stop != nil {
			k.cache.stopWatch(s)
			ended = append(ended, s)
		}
	}
	k.cache.mu.Unlock()
	for _, s := range ended {
		s.announce(k.cache.lifetime, func() []Change {
			s.beginList()
			return append(s.replace(nil, ""), Change{})
		})
	}
}
