package cluster

import (
	"context"
	"fmt"
	"iter"
	"reflect"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"

	"keelson.dev/shared/kube"
)

const (
	// settleTime lets one round see a burst of changes. It is longer after a slow round, so that a busy cluster is not asked without pause.
	settleTime = 100 * time.Millisecond
	// tick is the longest wait. A Lease or a pause runs out with no event, and a round from memory costs no request.
	tick = time.Second
	// unwatchedLife is how long an answer counts if no watch can tell when it changes.
	unwatchedLife = 5 * time.Second
)

// Watcher is for a command that waits. It watches whatever the command has read, and answers the same read from memory
// until that changes. So the command just reads all that it needs in each round, and a quiet cluster gets no requests.
type Watcher struct {
	// Client reads through the memory.
	Client *Client

	changed chan struct{}
	// roundStart is when the last wait ended.
	roundStart time.Time
	mu         sync.Mutex
	scopes     map[scope]*memory
}

// scope is what one watch covers. The zero scope stands for discovery, which cannot be watched.
type scope struct {
	kind                      schema.GroupVersionKind
	namespace, labels, fields string
}

// memory holds the answers of a scope. A change replaces the map, so an answer that was on its way meanwhile is dropped.
type memory struct {
	answers map[string]answer
	// resourceVersion is that of the last list, from which a watch starts without a replay of every object.
	resourceVersion string
	// watching is set from the start of a watch, and open once the server has accepted it.
	watching, open bool
}

type answer struct {
	value any
	err   error
	time  time.Time
}

// NewWatcher starts no watch before the first wait.
func NewWatcher(c *Client) *Watcher {
	w := &Watcher{Client: new(*c), changed: make(chan struct{}, 1), scopes: map[scope]*memory{{}: {answers: map[string]answer{}}}, roundStart: time.Now()}
	w.Client.watcher, w.Client.shelf = w, &shelf{restFactor: restFactor}
	return w
}

// Rounds yields a client at once, and again whenever what was read with it may have changed, until ctx ends.
func (c *Client) Rounds(ctx context.Context) iter.Seq[*Client] {
	return func(yield func(*Client) bool) {
		ctx, stopWatches := context.WithCancel(ctx)
		defer stopWatches()
		w := NewWatcher(c)
		for ctx.Err() == nil && yield(w.Client) {
			w.Wait(ctx)
		}
	}
}

// Forget sends the next reads to the API server.
func (w *Watcher) Forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, m := range w.scopes {
		m.answers = map[string]answer{}
	}
	w.Client.shelf.kept.Clear()
}

// Wait returns when it is time for another round. Its watches last until ctx ends.
func (w *Watcher) Wait(ctx context.Context) {
	w.mu.Lock()
	for s, m := range w.scopes {
		if s != (scope{}) && len(m.answers) > 0 && !m.watching {
			m.watching = true
			go w.watch(ctx, s, m, m.resourceVersion)
		}
	}
	w.mu.Unlock()

	pause := min(settleTime+2*time.Since(w.roundStart), tick)
	select {
	case <-w.changed:
		Sleep(ctx, pause)
	case <-time.After(tick):
	case <-ctx.Done():
	}
	w.roundStart = time.Now()
}

// watch holds a scope back after its watch has ended, since one that the user may not open would fail again at once.
func (w *Watcher) watch(ctx context.Context, s scope, m *memory, resourceVersion string) {
	holdBack := unwatchedLife
	events, err := w.open(ctx, s, resourceVersion)
	if err == nil {
		w.invalidate(s, true) // A single object may have gone between its read and the start of its watch.
		for range events.ResultChan() {
			w.invalidate(s, true)
		}
		w.invalidate(s, false)
		holdBack = tick
	}
	Sleep(ctx, holdBack)
	w.mu.Lock()
	defer w.mu.Unlock()
	m.watching = false
}

func (w *Watcher) open(ctx context.Context, s scope, resourceVersion string) (watch.Interface, error) {
	mapping, err := w.Client.mapping(s.kind)
	if err != nil {
		return nil, err
	}
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		s.namespace = ""
	}
	api, err := metadata.NewForConfig(w.Client.Streaming)
	if err != nil {
		return nil, err
	}
	options := metav1.ListOptions{LabelSelector: s.labels, FieldSelector: s.fields, ResourceVersion: resourceVersion}
	return api.Resource(mapping.Resource).Namespace(s.namespace).Watch(ctx, options)
}

func (w *Watcher) invalidate(s scope, open bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.scopes[s].answers, w.scopes[s].open = map[string]answer{}, open
	if s.kind == kube.CRD.GroupVersionKind {
		w.scopes[scope{}].answers = map[string]answer{}
	}
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// read fills an object or a list from memory, or else by asking.
func (w *Watcher) read(s scope, page string, into runtime.Object, ask func() error) error {
	if w == nil {
		return ask()
	}
	// Each read of a kind that the cluster lacks would ask discovery again.
	if _, err := w.Client.mapping(s.kind); err != nil {
		return err
	}
	value, err := remember(w, s, fmt.Sprintf("%T %s", into, page), func() (runtime.Object, error) {
		err := ask()
		return into.DeepCopyObject(), err
	})
	if err == nil {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(value.DeepCopyObject()).Elem())
	}
	return err
}

// remember keeps an absence or a denial too, since those are answers. It just asks if there is no watcher.
func remember[T any](w *Watcher, s scope, question string, ask func() (T, error)) (T, error) {
	if w == nil {
		return ask()
	}
	w.mu.Lock()
	if w.scopes[s] == nil {
		w.scopes[s] = &memory{answers: map[string]answer{}}
	}
	m := w.scopes[s]
	answers := m.answers
	known, isKnown := answers[question]
	// A Lease that is not renewed may mean a dead operator or a dead connection, and only a request tells which.
	isWatched := m.open && s.kind != kube.Lease.GroupVersionKind
	w.mu.Unlock()
	if isKnown && (isWatched || time.Since(known.time) < unwatchedLife) {
		value, _ := known.value.(T)
		return value, known.err
	}

	value, err := ask()
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil || kube.IsAbsent(err) || apierrors.IsForbidden(err) {
		answers[question] = answer{value, err, time.Now()}
	}
	if list, isList := any(value).(metav1.ListInterface); isList && err == nil {
		m.resourceVersion = list.GetResourceVersion()
	}
	return value, err
}

// Sleep returns early if ctx ends.
func Sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
