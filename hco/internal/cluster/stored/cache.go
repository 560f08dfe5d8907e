package stored

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/kube"
)

// Cache holds the HyperConvergeds of all namespaces, in whichever version answers. It runs in every replica.
//
// The manager's own cache cannot do that. It is tied to one version, and nothing else starts until it has filled,
// not even what the conversion webhook needs before that version can answer.
type Cache struct {
	informer toolscache.SharedIndexInformer
	resource dynamic.Interface
	// inV1 is set while the cache follows v1.
	inV1 atomic.Bool
}

// NewCache adds a cache to the manager.
func NewCache(mgr ctrl.Manager) (*Cache, error) {
	resource, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	c := &Cache{resource: resource}
	listWatch := toolscache.ToListWatcherWithWatchListSemantics(&toolscache.ListWatch{ListWithContextFunc: c.list, WatchFuncWithContext: c.watch}, listsFirst{})
	c.informer = toolscache.NewSharedIndexInformer(listWatch, &unstructured.Unstructured{}, 0, nil)
	return c, mgr.Add(c)
}

// listsFirst makes an informer begin with a list, which is where the version is chosen.
type listsFirst struct{}

func (listsFirst) IsWatchListSemanticsUnSupported() bool { return true }

func (c *Cache) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	// Such a list is answered at once, even while the API server's own cache of that version cannot fill.
	options.ResourceVersion, options.ResourceVersionMatch = "", ""
	return inEitherVersion(KindV1, func(kind kube.Kind) (runtime.Object, error) {
		c.inV1.Store(kind == KindV1)
		return c.resource.Resource(kind.Resource()).List(ctx, options)
	})
}

func (c *Cache) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	kind := Kind
	if c.inV1.Load() {
		kind = KindV1
	}
	watcher, err := c.resource.Resource(kind.Resource()).Watch(ctx, options)
	if ConversionFailed(err) {
		return nil, apierrors.NewResourceExpired(err.Error()) // The informer lists again, where it would otherwise only retry.
	}
	return watcher, err
}

// Start implements manager.Runnable.
func (c *Cache) Start(ctx context.Context) error {
	c.informer.RunWithContext(ctx)
	return nil
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (*Cache) NeedLeaderElection() bool { return false }

// Source feeds a controller from the cache.
func (c *Cache) Source(h handler.EventHandler, predicates ...predicate.Predicate) source.Source {
	return &source.Informer{Informer: c.informer, Handler: h, Predicates: predicates}
}

// fillTimeout is far more than a list of HyperConvergeds takes, and less than a probe's patience.
const fillTimeout = time.Second

func (c *Cache) awaitFilled(ctx context.Context) error {
	select {
	case <-c.informer.HasSyncedChecker().Done():
		return nil
	case <-ctx.Done():
	case <-time.After(fillTimeout):
	}
	return errors.New("the HyperConvergeds have not been read yet")
}

// Get implements client.Reader for an unstructured object. That gets the cached version, whichever it asks for,
// and shares its content with the cache: it must not be changed.
func (c *Cache) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if err := c.awaitFilled(ctx); err != nil {
		return err
	}
	item, found, err := c.informer.GetStore().GetByKey(key.String())
	if !found {
		return cmp.Or[error](err, apierrors.NewNotFound(Kind.Resource().GroupResource(), key.Name))
	}
	into.(*unstructured.Unstructured).Object = item.(*unstructured.Unstructured).Object
	return nil
}

// List implements client.Reader in the same way. It takes no options.
func (c *Cache) List(ctx context.Context, into client.ObjectList, _ ...client.ListOption) error {
	if err := c.awaitFilled(ctx); err != nil {
		return err
	}
	list := into.(*unstructured.UnstructuredList)
	for _, item := range c.informer.GetStore().List() {
		list.Items = append(list.Items, *item.(*unstructured.Unstructured))
	}
	return nil
}
