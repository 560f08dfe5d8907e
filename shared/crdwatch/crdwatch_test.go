package crdwatch_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

// operator follows one kind with all three sources, and notes its passes.
type operator struct {
	*crdwatch.Set
	t      *testing.T
	kind   apitest.Kind
	watch  *crdwatch.Kind
	passes sync.Map
}

func request(name string) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Name: name}}}
}

func start(t *testing.T, config *rest.Config, kind apitest.Kind, opts crdwatch.Options) *operator {
	mgr := apitest.Manager(t, config)
	o := &operator{Set: crdwatch.NewSet(mgr), t: t, kind: kind}
	opts.CRD, opts.Object = kind.CRD(), kind.Object(t, "", `{}`)
	var err error
	o.watch, err = o.Add(opts)
	require.NoError(t, err)

	b := builder.ControllerManagedBy(mgr).Named(apitest.Name()).
		WatchesRawSource(o.watch.Changes(func(context.Context) []reconcile.Request { return request("state") })).
		WatchesRawSource(o.watch.Notify(func(_ context.Context, changed *metav1.PartialObjectMetadata) []reconcile.Request {
			if changed == nil {
				return request("watch opened")
			}
			return request("notice " + changed.Name)
		}))
	if !opts.Uncached {
		b.WatchesRawSource(o.watch.Objects(handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []reconcile.Request {
			return request("object " + obj.GetName())
		})))
	}
	require.NoError(t, b.Complete(reconcile.Func(func(_ context.Context, req reconcile.Request) (reconcile.Result, error) {
		if req.Name == "state" {
			req.Name = string(o.watch.State())
		}
		o.passes.Store(req.Name, true)
		return reconcile.Result{}, nil
	})))
	apitest.Run(t, mgr)
	return o
}

// await waits for each of the passes, and forgets it.
func (o *operator) await(passes ...string) {
	o.t.Helper()
	for _, pass := range passes {
		apitest.Eventually(o.t, "there is a pass for "+pass, func() bool {
			_, found := o.passes.LoadAndDelete(pass)
			return found
		})
	}
}

// awaitNotice edits an object until a notice names it. The first watch of a new kind can expire at once,
// and what changes before the next is announced only by the opening of that one.
func (o *operator) awaitNotice(user apitest.User, name string) {
	o.t.Helper()
	apitest.Eventually(o.t, "there is a notice of "+name, func() bool {
		_, found := o.passes.LoadAndDelete("notice " + name)
		if !found {
			user.Edit(o.kind.Object(o.t, name, `{}`), `spec: {edit: `+apitest.Name()+`}`)
		}
		return found
	})
}

func (o *operator) get(name string) error {
	obj := o.kind.Object(o.t, name, `{}`)
	return o.Get(o.t.Context(), client.ObjectKeyFromObject(obj), obj)
}

func (o *operator) list(opts ...client.ListOption) (names []string, err error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(o.kind.Resource().GroupVersion().WithKind(o.kind.Kind + "List"))
	err = o.List(o.t.Context(), list, opts...)
	for _, item := range list.Items {
		names = append(names, item.GetName())
	}
	return names, err
}

func TestAKindComesAndGoesAnyNumberOfTimes(t *testing.T) {
	t.Parallel()
	user, kind := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	o := start(t, apitest.Config(t), kind, crdwatch.Options{
		Selector: labels.SelectorFromSet(labels.Set{"ours": "true"}),
		Indexes:  map[string]client.IndexerFunc{"name": func(obj client.Object) []string { return []string{obj.GetName()} }},
	})

	for round := range 4 {
		assert.True(t, meta.IsNoMatchError(o.get("any")), "a read of an absent kind says so")
		_, err := o.list()
		assert.True(t, meta.IsNoMatchError(err))

		crd := user.Install(kind)
		o.await("Served", "watch opened")
		ours, theirs := fmt.Sprint("ours", round), fmt.Sprint("theirs", round)
		user.Make(kind.Object(t, theirs, `{}`))
		user.Make(kind.Object(t, ours, `metadata: {labels: {ours: "true"}}`))
		o.await("object " + ours)
		o.awaitNotice(user, ours)
		o.awaitNotice(user, theirs)

		assert.True(t, apierrors.IsNotFound(o.get(theirs)), "the selector holds")
		for _, opts := range [][]client.ListOption{nil, {client.MatchingFields{"name": ours}}} {
			names, err := o.list(opts...)
			require.NoError(t, err)
			assert.Equal(t, []string{ours}, names, "nothing is left of earlier rounds, and the index is back")
		}

		o.passes.Clear()
		user.Remove(crd)
		o.await("Absent")
		user.AwaitGone(crd)
	}
}

func TestATerminatingKindIsStillWatched(t *testing.T) {
	t.Parallel()
	user, kind := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	crd := user.Install(kind)
	user.Edit(crd, `metadata: {finalizers: [keelson.test/hold]}`)
	held := user.Make(kind.Object(t, "held", `metadata: {finalizers: [keelson.test/hold]}`))
	running := start(t, apitest.Config(t), kind, crdwatch.Options{})
	running.await("Served", "object held")

	user.Remove(crd)
	running.await("Terminating", "object held")
	restarted := start(t, apitest.Config(t), kind, crdwatch.Options{})
	restarted.await("Terminating", "object held")
	require.NoError(t, restarted.get("held"))

	user.Edit(held, `metadata: {finalizers: null}`)
	for _, o := range []*operator{running, restarted} {
		apitest.Eventually(t, "the object's end is seen", func() bool { return apierrors.IsNotFound(o.get("held")) })
	}
}

func TestAnUncachedKindStillNotifies(t *testing.T) {
	t.Parallel()
	user, kind := apitest.NewUser(t, "kubectl"), apitest.NewKind()
	o := start(t, apitest.Config(t), kind, crdwatch.Options{Uncached: true})
	user.Install(kind)
	o.await("Served", "watch opened")
	user.Make(kind.Object(t, "w", `{}`))
	o.awaitNotice(user, "w")
}

// Controllers tear things down on Absent.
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
				if req.URL.Path == path && attempts.Add(1) <= 3 {
					return errors.New("a passing fault")
				}
				return nil
			})
			assert.NoError(t, start(t, config, kind, crdwatch.Options{}).get("w"), "the first answer is already the true one")
			assert.Greater(t, attempts.Load(), int64(3))
		})
	}
}
