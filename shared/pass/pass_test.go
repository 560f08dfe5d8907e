package pass_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/api"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/internal/apitest"
	"keelson.dev/shared/internal/cachetest"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/timing"
)

func TestMain(m *testing.M) { apitest.Main(m) }

var widgets = apitest.NewKind()

type (
	widget struct {
		Status status `json:"status"`
	}
	status struct {
		Conditions []api.Condition `json:"conditions,omitempty"`
		Details    string          `json:"details,omitempty"`
	}
)

// operator serves one widget.
type operator struct {
	t       *testing.T
	user    apitest.User
	widget  *unstructured.Unstructured
	traffic *apitest.Traffic
	events  *events.FakeRecorder
	writer  *pass.Writer
	details string
}

func newOperator(t *testing.T) *operator {
	user := apitest.NewUser(t, "kubectl")
	user.Install(widgets)
	config, traffic := apitest.Observe(t)
	o := &operator{t: t, user: user, widget: user.Make(widgets.Object(t, apitest.Name(), `{}`)), traffic: traffic, events: events.NewFakeRecorder(10)}
	var err error
	o.writer, err = pass.NewWriter(pass.Options{
		Client: cachetest.New(t, config), Timings: timing.Default(), Owner: ownership.Owner{FieldManager: "op"}, Events: o.events, StatusCheck: &pass.StatusCheck{},
	})
	require.NoError(t, err)
	return o
}

// reconcile makes one pass, and returns the stored Available condition. The step may replace the pass's context.
func (o *operator) reconcile(step func(ctx context.Context, p *pass.Pass) context.Context) api.Condition {
	kind, ctx := kube.KindOf(schema.GroupVersionKind(widgets)), o.t.Context()
	kind.InlineStatus = true
	p := o.writer.Begin(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(o.widget)})
	if _, primary := pass.Load[widget](ctx, p, o.writer.Client, kind); primary == nil {
		_, _ = p.Result()
	} else {
		p.Do(ctx, func() { ctx = step(ctx, p) })
		_, _ = pass.Finish(ctx, p, primary, func(findings finding.List) status {
			next := status{Conditions: []api.Condition{findings.Condition(conditions.Available, true, "Fine")}}
			if !findings.Has(finding.StatusRefused) {
				next.Details = o.details
			}
			return next
		})
	}
	return conditions.Find(conditions.Of(o.user.Fetch(o.widget)), conditions.Available)
}

func succeed(ctx context.Context, _ *pass.Pass) context.Context { return ctx }

func TestAStatusIsStoredHoweverThePassWent(t *testing.T) {
	for cause, step := range map[string]func(context.Context, *pass.Pass) context.Context{
		"context deadline exceeded": func(ctx context.Context, p *pass.Pass) context.Context {
			expired, cancel := context.WithTimeout(ctx, 0)
			defer cancel()
			p.Check(expired.Err())
			return expired
		},
		"internal error: in the pass": func(context.Context, *pass.Pass) context.Context { panic("in the pass") },
		"internal error: in a step; a later step": func(ctx context.Context, p *pass.Pass) context.Context {
			p.Each(ctx, 2, func(i int, p *pass.Pass) {
				if i == 0 {
					panic("in a step")
				}
				p.Check(errors.New("a later step"))
			})
			return ctx
		},
	} {
		assert.Equal(t, cause, newOperator(t).reconcile(step).Message)
	}
}

func TestAStatusThatIsTooLargeGivesWayToAShortOne(t *testing.T) {
	for _, megabytes := range []float64{1.7, 2.5, 4} { // Past the limits of etcd, of its client, and of the API server.
		o := newOperator(t)
		o.details = strings.Repeat("x", int(megabytes*(1<<20)))
		assert.EqualValues(t, finding.StatusRefused, o.reconcile(succeed).Reason, "%v MiB", megabytes)
	}
}

func TestAnUnreadableStatusIsWrittenAnew(t *testing.T) {
	o := newOperator(t)
	o.user.Edit(o.widget, `status: {conditions: nonsense}`)
	assert.Equal(t, "Fine", o.reconcile(succeed).Reason)
	o.traffic.Writes.Store(0)
	o.reconcile(succeed)
	assert.Zero(t, o.traffic.Writes.Load(), "and only once")
}

func TestARivalForTheStatusIsHeldOff(t *testing.T) {
	o := newOperator(t)
	for range 10 {
		o.reconcile(succeed)
		o.user.Edit(o.widget, `status: null`)
	}
	assert.Less(t, o.traffic.Writes.Load(), int64(7))
}

func TestStatusCheckSayWhenNoStatusCanBeStored(t *testing.T) {
	o := newOperator(t)
	o.traffic.Before(func(*http.Request) error { return errors.New("no permission") })
	o.reconcile(succeed)
	require.ErrorContains(t, o.writer.StatusCheck.Err(t.Context()), "no permission")

	o.traffic.Before(func(*http.Request) error { return nil })
	o.reconcile(succeed)
	assert.NoError(t, o.writer.StatusCheck.Err(t.Context()))
}

func TestEachChangeOfHealthHasOneEvent(t *testing.T) {
	o := newOperator(t)
	fail := func(cause string) func(context.Context, *pass.Pass) context.Context {
		return func(ctx context.Context, p *pass.Pass) context.Context { p.Check(errors.New(cause)); return ctx }
	}
	for _, step := range []func(context.Context, *pass.Pass) context.Context{fail("new"), succeed, fail("first"), fail("second"), succeed, succeed} {
		o.reconcile(step)
	}
	close(o.events.Events)
	var recorded []string
	for event := range o.events.Events {
		recorded = append(recorded, event)
	}
	const available = "Normal Available Everything is available"
	assert.Equal(t, []string{available, "Warning Unavailable first", available}, recorded)
}

func TestOnlyAChangeOfStatusGoesThroughTheBackOff(t *testing.T) {
	o, changes := newOperator(t), make(chan cache.Change, 10)
	scope := cache.Scope{Kind: kube.KindOf(schema.GroupVersionKind(widgets)), Name: o.widget.GetName(), Keep: cache.Whole}
	cachetest.New(t, apitest.Config(t)).Watch(t.Context(), scope, func(change cache.Change) { changes <- change })
	isAtOnce := func(change cache.Change) bool {
		q := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](time.Hour, time.Hour))
		defer q.ShutDown()
		pass.EnqueueSelf(change, q)
		require.Equal(t, 1, q.Len()+q.NumRequeues(reconcile.Request{NamespacedName: change.Key}))
		return q.Len() == 1
	}
	listed := apitest.Receive(t, changes)
	assert.True(t, isAtOnce(listed))
	require.Empty(t, apitest.Receive(t, changes).Key, "the list has ended")

	for edit, want := range map[string]bool{
		`status: {seen: 1}`:                        false,
		`spec: {size: 2}`:                          true,
		`metadata: {labels: {a: b}}`:               true,
		`metadata: {annotations: {a: b}}`:          true,
		`metadata: {finalizers: [keelson.test/a]}`: true,
	} {
		o.user.Edit(o.widget, `spec: {edit: `+apitest.Name()+`}`)
		apitest.Receive(t, changes)
		o.user.Edit(o.widget, edit)
		assert.Equal(t, want, isAtOnce(apitest.Receive(t, changes)), edit)
	}

	o.user.Edit(o.widget, `metadata: {finalizers: null}`)
	o.user.Remove(o.widget)
	o.user.Make(widgets.Object(t, o.widget.GetName(), `{}`))
	apitest.Receive(t, changes)
	assert.True(t, isAtOnce(apitest.Receive(t, changes)), "a deletion")
	assert.True(t, isAtOnce(cache.Change{Key: listed.Key, Before: listed.After, After: apitest.Receive(t, changes).After}), "another UID")
}
