package cache_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/cache"
	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/internal/cachetest"
	"keelson.dev/shared/kube"
)

// follower watches the labelled objects of an optional kind.
type follower struct {
	*cache.Cache
	t     *testing.T
	kind  apitest.Kind
	scope cache.Scope
	// news holds the names of the objects that have changed, and the presences that the kind has had.
	news sync.Map
}

// follow returns once a controller would start.
func follow(t *testing.T, config *rest.Config, kind apitest.Kind) *follower {
	f := &follower{Cache: cachetest.New(t, config), t: t, kind: kind}
	f.scope = cache.Scope{Kind: kube.KindOf(schema.GroupVersionKind(kind)), Optional: true, Labels: "ours=true", Keep: cache.Whole}
	f.Watch(t.Context(), f.scope, func(change cache.Change) { f.news.Store(change.Key.Name, true) })
	kinds := f.Kinds(func(cache.Change, cache.Queue) { f.news.Store(f.Presence(f.scope.Kind), true) }, f.scope.Kind)
	require.NoError(t, kinds.Start(t.Context(), nil))
	require.NoError(t, kinds.WaitForSync(t.Context()))
	return f
}

// await waits for each piece of news, and forgets it.
func (f *follower) await(news ...any) {
	f.t.Helper()
	for _, item := range news {
		apitest.Eventually(f.t, fmt.Sprint("there is news of ", item), func() bool {
			_, found := f.news.LoadAndDelete(item)
			return found
		})
	}
}

func (f *follower) get(name string) error {
	obj := f.kind.Object(f.t, name, `{}`)
	return f.Get(f.t.Context(), client.ObjectKeyFromObject(obj), obj)
}

func TestAKindComesAndGoesAnyNumberOfTimes(t *testing.T) {
	t.Parallel()
	user, kind := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	f := follow(t, apitest.Config(t), kind)

	for round := range 4 {
		assert.True(t, meta.IsNoMatchError(f.get("any")), "a read of an absent kind says so")
		assert.True(t, meta.IsNoMatchError(f.List(t.Context(), f.scope.Kind.EmptyList())))

		crd := user.Install(kind)
		f.await(kube.Served)
		ours := fmt.Sprint("ours", round)
		user.Make(kind.Object(t, "theirs", `{}`))
		user.Make(kind.Object(t, ours, `metadata: {labels: {ours: "true"}}`))
		f.await(ours)
		assert.Equal(t, []client.ObjectKey{{Namespace: "default", Name: ours}}, f.Keys(f.scope), "the selector holds, and nothing is left of earlier rounds")

		f.news.Clear()
		user.Remove(crd)
		f.await(kube.Gone, ours)
		user.AwaitGone(crd)
	}
}

func TestATerminatingKindIsStillWatched(t *testing.T) {
	t.Parallel()
	user, kind := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	crd := user.Install(kind)
	user.Edit(crd, `metadata: {finalizers: [keelson.test/hold]}`)
	held := user.Make(kind.Object(t, "held", `metadata: {labels: {ours: "true"}, finalizers: [keelson.test/hold]}`))
	running := follow(t, apitest.Config(t), kind)
	running.await(kube.Served, "held")

	user.Remove(crd)
	running.await(kube.Terminating, "held")
	restarted := follow(t, apitest.Config(t), kind)
	restarted.await(kube.Terminating, "held")
	require.NoError(t, restarted.get("held"))

	user.Edit(held, `metadata: {finalizers: null}`)
	for _, f := range []*follower{running, restarted} {
		apitest.Eventually(t, "the object's end is seen", func() bool { return len(f.Keys(f.scope)) == 0 })
	}
}

// Controllers tear things down once a kind has gone.
func TestAFailedRequestAtStartUpIsNotMistakenForAbsence(t *testing.T) {
	t.Parallel()
	user, kind := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	user.Install(kind)
	user.Make(kind.Object(t, "w", `{}`))

	for name, path := range map[string]string{
		"the CRD":   "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
		"discovery": "/apis",
	} {
		t.Run(name, func(t *testing.T) {
			config, traffic := apitest.Observe(t)
			var attempts atomic.Int64
			traffic.Before(func(req *http.Request) error {
				if strings.TrimSuffix(req.URL.Path, "/"+kind.CRD()) == path && attempts.Add(1) <= 3 {
					return errors.New("a passing fault")
				}
				return nil
			})
			f := follow(t, config, kind)
			assert.Equal(t, kube.Served, f.Presence(f.scope.Kind), "the first answer is already the true one")
			assert.Greater(t, attempts.Load(), int64(3))
		})
	}
}
