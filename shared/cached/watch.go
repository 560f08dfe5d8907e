package cached

import (
	"context"
	"math"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/watch"
)

// fillTimeout is how long reads wait for a new watch, before they go to the API server.
const fillTimeout = 5 * time.Second

// backoff starts low, because the API server refuses a watch of a new kind for a moment.
var backoff = wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Jitter: 0.5, Cap: 6 * time.Second, Steps: math.MaxInt}

// Source caches a scope for as long as the source runs, and feeds a controller with its changes.
func (c *Client) Source(scope Scope, concerned func(context.Context, Change) []reconcile.Request) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		c.Watch(ctx, scope, func(change Change) {
			for _, request := range concerned(ctx, change) {
				queue.Add(request)
			}
		})
		return nil
	})
}

// Watch caches a scope until ctx ends, and returns at once. A read in notify sees the change.
func (c *Client) Watch(ctx context.Context, scope Scope, notify func(Change)) {
	s := &store{Scope: scope, notify: notify, watching: ctx, entries: map[client.ObjectKey]entry{}}
	s.filling, s.endFilling = context.WithTimeout(ctx, fillTimeout)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stores = append(c.stores, s)

	f := &feed{store: s, rest: c.rest}
	reflector := toolscache.NewReflectorWithOptions(&toolscache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch},
		&unstructured.Unstructured{}, f, toolscache.ReflectorOptions{Name: "cache", TypeDescription: scope.Kind.Kind, Backoff: new(backoff)})
	go func() {
		reflector.RunWithContext(ctx)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.stores = slices.DeleteFunc(c.stores, func(other *store) bool { return other == s })
	}()
}

// feed is both ends of a store's reflector: its requests, and what it does with the answers.
type feed struct {
	store *store
	rest  rest.Interface
	// unannounced is set from a fill until the store can answer, which is when that is news.
	unannounced bool
}

func (f *feed) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	f.store.update(func() { f.store.filled = false })
	if options.ResourceVersion == "0" {
		options.ResourceVersion = "" // Any version would do for "0", even one from before the last leader's writes.
	}
	list, err := f.request(options, "PartialObjectMetadataList").Do(watch.Preparing(ctx)).Get()
	if err != nil && !apierrors.IsTooManyRequests(err) {
		f.store.endFilling()
	}
	return list, err
}

func (f *feed) watch(ctx context.Context, options metav1.ListOptions) (apiwatch.Interface, error) {
	refills := options.SendInitialEvents != nil
	options.Watch = true
	watcher, err := f.request(options, "PartialObjectMetadata").Watch(ctx)
	if err != nil {
		if !refills {
			f.store.endFilling()
		}
		return nil, err
	}
	f.store.update(func() { f.store.open, f.store.filled = true, f.store.filled && !refills })
	f.announceFill()
	return stopNotifier{watcher, func() { f.store.update(func() { f.store.open = false }) }}, nil
}

// request leaves retries to the reflector. The client's own would sleep for a second after a 429.
func (f *feed) request(options metav1.ListOptions, metadataKind string) *rest.Request {
	scope := f.store.Scope
	if options.LabelSelector = scope.Labels; scope.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, scope.Name).String()
	}
	request := f.rest.Get().AbsPath(rest.DefaultVersionedAPIPath(apiPath(scope), scope.Kind.GroupVersion())).
		NamespaceIfScoped(scope.Namespace, scope.Namespace != "").Resource(scope.Kind.Plural).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).MaxRetries(0)
	if scope.Whole {
		return request
	}
	return request.SetHeader("Accept", "application/json;as="+metadataKind+";g=meta.k8s.io;v=v1,application/json")
}

func apiPath(scope Scope) string {
	if scope.Kind.Group == "" {
		return "/api"
	}
	return "/apis"
}

func (f *feed) announceFill() {
	if _, current := f.store.state(); current && f.unannounced {
		f.unannounced = false
		f.store.endFilling()
		f.store.notify(Change{})
	}
}

func (f *feed) Add(obj any) error { return f.Update(obj) }

func (f *feed) Update(obj any) error {
	f.store.observe(obj.(client.Object), false)
	return nil
}

func (f *feed) Delete(obj any) error {
	f.store.observe(obj.(client.Object), true)
	return nil
}

func (f *feed) Replace(items []any, position string) error {
	objects := make([]client.Object, len(items))
	for i, item := range items {
		objects[i] = item.(client.Object)
	}
	f.store.refill(objects, position)
	f.unannounced = true
	f.announceFill()
	return nil
}

func (*feed) Resync() error { return nil }

// stopNotifier tells when the reflector is done with a watch, which is as soon as that has ended.
type stopNotifier struct {
	apiwatch.Interface
	stopped func()
}

func (n stopNotifier) Stop() {
	n.stopped()
	n.Interface.Stop()
}
