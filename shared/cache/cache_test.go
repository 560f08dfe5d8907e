package cache_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/cache"
	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/internal/cachetest"
	"keelson.dev/shared/kube"
)

func TestMain(m *testing.M) { apitest.Main(m) }

// bench is a client that watches a kind of its own, over a line that the test can stall or cut.
type bench struct {
	*cache.Cache
	t       *testing.T
	kind    apitest.Kind
	user    apitest.User
	traffic *apitest.Traffic
	changes chan cache.Change
	// stall, while it is locked, keeps the watch from delivering.
	stall sync.Mutex
	cut   atomic.Pointer[io.Closer]
}

func newBench(t *testing.T, scope cache.Scope) *bench {
	t.Parallel()
	b := &bench{t: t, kind: apitest.NewKind(), user: apitest.NewUser(t, "kubectl"), changes: make(chan cache.Change, 100)}
	b.user.Install(b.kind)
	b.user.Make(b.object("old", `{metadata: {labels: {ours: "true"}}, spec: {size: 1}}`))

	config, traffic := apitest.Observe(t)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return line{b, next} })
	b.traffic, scope.Kind = traffic, kube.KindOf(schema.GroupVersionKind(b.kind))
	b.Cache = cachetest.New(t, config)
	_, err := b.RESTMapper().RESTMapping(scope.Kind.GroupKind(), scope.Kind.Version)
	require.NoError(t, err)
	b.Watch(t.Context(), scope, func(change cache.Change) { b.changes <- change })
	b.await("")
	return b
}

type line struct {
	*bench
	next http.RoundTripper
}

func (l line) RoundTrip(req *http.Request) (*http.Response, error) {
	response, err := l.next.RoundTrip(req)
	if err == nil && req.URL.Query().Has("watch") {
		l.cut.Store(new(io.Closer(response.Body)))
		response.Body = stalled{response.Body, &l.stall}
	}
	return response, err
}

type stalled struct {
	io.ReadCloser
	lock *sync.Mutex
}

func (s stalled) Read(buffer []byte) (int, error) {
	n, err := s.ReadCloser.Read(buffer)
	s.lock.Lock()
	defer s.lock.Unlock()
	return n, err
}

func (b *bench) object(name, document string) *unstructured.Unstructured {
	return b.kind.Object(b.t, name, document)
}

// await skips the news until that of the named object.
func (b *bench) await(name string) {
	for {
		if change := apitest.Receive(b.t, b.changes); change.Key.Name == name {
			return
		}
	}
}

// size returns an object's spec.size, or -1 if it does not exist, and how many requests that took.
func (b *bench) size(reader client.Reader, name string) [2]int64 {
	b.t.Helper()
	obj, before := b.object(name, `{}`), b.traffic.Reads.Load()
	err := reader.Get(b.t.Context(), client.ObjectKeyFromObject(obj), obj)
	require.NoError(b.t, client.IgnoreNotFound(err))
	size, _, _ := unstructured.NestedInt64(obj.Object, "spec", "size")
	if err != nil {
		size = -1
	}
	return [2]int64{size, b.traffic.Reads.Load() - before}
}

func (b *bench) resize(name string, size int) error {
	return b.Patch(b.t.Context(), b.object(name, `{}`), client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"size": %d}}`, size)))
}

func TestWholeObjectsCostNoRead(t *testing.T) {
	b := newBench(t, cache.Scope{Keep: cache.Whole})
	assert.Equal(t, [2]int64{1, 0}, b.size(b, "old"))
	assert.Equal(t, [2]int64{-1, 0}, b.size(b, "new"))

	b.user.Make(b.object("new", `spec: {size: 2}`))
	b.await("new")
	assert.Equal(t, [2]int64{2, 0}, b.size(b, "new"))

	list := kube.KindOf(schema.GroupVersionKind(b.kind)).EmptyList()
	require.NoError(t, b.List(t.Context(), list, client.MatchingLabels{"ours": "true"}))
	require.Len(t, list.Items, 1)
	assert.Equal(t, b.user.Fetch(&list.Items[0]), &list.Items[0])

	b.user.Remove(b.object("new", `{}`))
	b.await("new")
	assert.Equal(t, [2]int64{-1, 0}, b.size(b, "new"))
}

func TestMetadataCostsOneReadForEachChangeByOthers(t *testing.T) {
	b := newBench(t, cache.Scope{})
	assert.Equal(t, [2]int64{1, 1}, b.size(b, "old"))
	assert.Equal(t, [2]int64{1, 0}, b.size(b, "old"))

	require.NoError(t, b.resize("old", 2))
	b.await("old")
	assert.Equal(t, [2]int64{2, 0}, b.size(b, "old"))

	b.user.Edit(b.object("old", `{}`), `spec: {size: 3}`)
	b.await("old")
	assert.Equal(t, [2]int64{3, 1}, b.size(b, "old"))
}

func TestALabelledScopeCannotTellThatAnObjectIsAbsent(t *testing.T) {
	b := newBench(t, cache.Scope{Labels: "ours=true", Keep: cache.Whole})
	assert.Equal(t, [2]int64{1, 0}, b.size(b, "old"))
	b.user.Edit(b.object("old", `{}`), `metadata: {labels: null}`)
	b.await("old")
	view := b.NewView()
	assert.Equal(t, [2]int64{1, 1}, b.size(view, "old"))
	assert.False(t, view.Holds(), "no watch covers what it has read")
}

func TestOwnWritesAreKnownBeforeTheWatchTellsOfThem(t *testing.T) {
	b := newBench(t, cache.Scope{Keep: cache.Whole})
	b.stall.Lock()
	b.user.Edit(b.object("old", `{}`), `spec: {size: 2}`)
	require.NoError(t, b.resize("old", 3))
	assert.Equal(t, [2]int64{3, 0}, b.size(b, "old"))

	b.stall.Unlock()
	for range 2 {
		b.await("old")
		assert.Equal(t, [2]int64{3, 0}, b.size(b, "old"), "an older event takes nothing back")
	}

	b.stall.Lock()
	defer b.stall.Unlock()
	require.NoError(t, b.Delete(t.Context(), b.user.Fetch(b.object("old", `{}`))))
	assert.Equal(t, [2]int64{-1, 0}, b.size(b, "old"))
}

func TestAFailedWriteIsFollowedByARead(t *testing.T) {
	b := newBench(t, cache.Scope{Keep: cache.Whole})
	b.stall.Lock()
	defer b.stall.Unlock()
	b.traffic.Before(func(req *http.Request) error {
		if req.Method != http.MethodPatch {
			return nil
		}
		b.user.Edit(b.object("old", `{}`), `spec: {size: 2}`)
		return errors.New("the reply is lost")
	})
	require.Error(t, b.resize("old", 2))
	assert.Equal(t, [2]int64{2, 1}, b.size(b, "old"))
	assert.Equal(t, [2]int64{2, 0}, b.size(b, "old"))
}

func TestMemoryDoesNotAnswerWhileTheWatchIsDown(t *testing.T) {
	b := newBench(t, cache.Scope{Keep: cache.Whole})
	view := b.NewView()
	b.size(view, "old")
	require.True(t, view.Holds())

	b.traffic.Before(func(req *http.Request) error {
		if strings.HasSuffix(req.URL.Path, "/widgets") {
			return errors.New("no list and no watch")
		}
		return nil
	})
	require.NoError(t, (*b.cut.Load()).Close())
	apitest.Eventually(t, "the view is in doubt", view.HasChanged)
	b.user.Edit(b.object("old", `{}`), `spec: {size: 2}`)
	assert.EqualValues(t, 2, b.size(b, "old")[0])

	b.traffic.Before(func(*http.Request) error { return nil })
	b.user.Edit(b.object("old", `{}`), `spec: {size: 3}`)
	apitest.Eventually(t, "memory answers again", func() bool { return b.size(b, "old") == [2]int64{3, 0} })
}

func TestAViewHoldsUntilThereIsNews(t *testing.T) {
	b := newBench(t, cache.Scope{Name: "old"})
	view := b.NewView()
	b.size(view, "old")
	b.user.Make(b.object("other", `{}`))
	assert.True(t, view.Holds())

	b.user.Edit(b.object("old", `{}`), `spec: {size: 2}`)
	assert.Equal(t, "old", apitest.Receive(t, b.changes).Key.Name)
	assert.False(t, view.Holds())
}

func TestWhatADeletionLeavesIsKnownAtOnce(t *testing.T) {
	b := newBench(t, cache.Scope{Keep: cache.Whole})
	b.user.Edit(b.object("old", `{}`), `metadata: {finalizers: [keelson.test/hold]}`)
	b.await("old")
	b.stall.Lock()
	defer b.stall.Unlock()
	remaining, err := b.DeleteAndGet(t.Context(), b.user.Fetch(b.object("old", `{}`)))
	require.NoError(t, err)
	assert.True(t, kube.Deleting(remaining))
	assert.Equal(t, [2]int64{1, 0}, b.size(b, "old"))

	require.NoError(t, b.Patch(t.Context(), b.object("old", `{}`), client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`))))
	assert.Equal(t, [2]int64{-1, 0}, b.size(b, "old"))
}

// After a restore of etcd, the version that a watch has reached is in the future, or soon stands for other content.
func TestABrokenWatchIsNeverResumed(t *testing.T) {
	b := newBench(t, cache.Scope{Keep: cache.Whole})
	b.traffic.Before(func(req *http.Request) error {
		assert.Empty(t, req.URL.Query().Get("resourceVersion"))
		return nil
	})
	b.stall.Lock()
	b.user.Remove(b.object("old", `{}`))
	b.user.Make(b.object("new", `spec: {size: 2}`))
	require.NoError(t, (*b.cut.Load()).Close())
	b.stall.Unlock()

	b.await("")
	assert.Equal(t, [2]int64{-1, 0}, b.size(b, "old"))
	assert.Equal(t, [2]int64{2, 0}, b.size(b, "new"))
}

func TestAScopeThatKeepsNothingOnlyTellsOfChanges(t *testing.T) {
	b := newBench(t, cache.Scope{Keep: cache.Nothing})
	// The first watch of a new kind can expire at once. What changes before the next is announced only by the opening of that one.
	for named := false; !named; {
		b.user.Edit(b.object("old", `{}`), `spec: {edit: `+apitest.Name()+`}`)
		named = apitest.Receive(t, b.changes).Key.Name == "old"
	}
	assert.Equal(t, [2]int64{1, 1}, b.size(b, "old"))
	assert.Empty(t, b.Keys(cache.Scope{Kind: kube.KindOf(schema.GroupVersionKind(b.kind)), Keep: cache.Nothing}))
}

func TestSummariesTellOnlyOfWhatChangesThem(t *testing.T) {
	b, changes := newBench(t, cache.Scope{}), make(chan cache.Change, 10)
	sizes := cache.Summarize(b.Cache, cache.Scope{Kind: kube.KindOf(schema.GroupVersionKind(b.kind))}, func(obj *cache.Object) int64 {
		size, _, _ := unstructured.NestedInt64(obj.Unstructured().Object, "spec", "size")
		return size
	})
	_, err := sizes.All(t.Context())
	require.ErrorContains(t, err, "have not been read yet")
	b.Watch(t.Context(), sizes.Scope, func(change cache.Change) { changes <- change })
	assert.Equal(t, "old", apitest.Receive(t, changes).Key.Name)
	assert.Empty(t, apitest.Receive(t, changes).Key)

	b.user.Edit(b.object("old", `{}`), `spec: {colour: red}`)
	b.user.Make(b.object("new", `spec: {size: 2}`))
	assert.Equal(t, "new", apitest.Receive(t, changes).Key.Name)
	all, err := sizes.All(t.Context())
	require.NoError(t, err)
	assert.Equal(t, map[client.ObjectKey]int64{{Namespace: "default", Name: "old"}: 1, {Namespace: "default", Name: "new"}: 2}, all)
}
