package crdwatch

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// syncTimeout bounds a read from a cache that cannot fill, so that it holds up no other work for long.
const syncTimeout = 5 * time.Second

// appearance is the life of one CRD object, from when it is served until it is gone.
type appearance struct {
	uid types.UID
	ctx context.Context
	end context.CancelFunc

	cache    cache.Cache
	informer cache.Informer
}

func (k *Kind) appear(ctx context.Context, uid types.UID) (*appearance, error) {
	a := &appearance{uid: uid}
	a.ctx, a.end = context.WithCancel(ctx)
	if k.opts.Uncached {
		return a, nil
	}
	k.awaitStorage(ctx)
	if err := k.startCache(a); err != nil {
		a.end()
		return nil, fmt.Errorf("start a cache: %w", err)
	}
	return a, nil
}

// awaitStorage gives the API server a moment to fill its own cache of a new kind. Until then it answers
// a watch with 429, and client-go would sleep for a whole second. Any trouble is left to that watch.
func (k *Kind) awaitStorage(ctx context.Context) {
	_ = wait.ExponentialBackoffWithContext(ctx, wait.Backoff{Duration: firstRetry, Factor: 2, Steps: 6}, func(ctx context.Context) (bool, error) {
		err := k.discovery.RESTClient().Get().AbsPath("apis", k.kind.Group, k.kind.Version, k.kind.Plural).
			Param("resourceVersion", "0").Param("fieldSelector", "metadata.name=-").MaxRetries(0).Do(ctx).Error()
		return !apierrors.IsTooManyRequests(err), nil
	})
}

func (k *Kind) startCache(a *appearance) (err error) {
	a.cache, err = cache.New(k.mgr.GetConfig(), cache.Options{
		HTTPClient: k.mgr.GetHTTPClient(), Scheme: k.mgr.GetScheme(), Mapper: k.mgr.GetRESTMapper(),
		DefaultLabelSelector: k.opts.Selector, DefaultTransform: k.opts.Trim, ReaderFailOnMissingInformer: true,
	})
	if err != nil {
		return err
	}
	if a.informer, err = a.cache.GetInformer(a.ctx, k.opts.Object); err != nil {
		return err
	}
	for field, index := range k.opts.Indexes {
		if err := a.cache.IndexField(a.ctx, k.opts.Object, field, index); err != nil {
			return err
		}
	}
	go func() {
		if err := a.cache.Start(a.ctx); err != nil {
			log.FromContext(a.ctx).Error(err, "Cache stopped")
		}
	}()
	return nil
}

// reader returns the current cache, once it is filled.
func (k *Kind) reader(ctx context.Context) (client.Reader, error) {
	var current *appearance
	err := wait.PollUntilContextTimeout(ctx, 5*time.Millisecond, syncTimeout, true, func(context.Context) (bool, error) {
		select {
		case <-k.known:
		default:
			return false, nil
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		current = k.current
		return current == nil || current.informer.HasSynced(), nil
	})
	switch {
	case err != nil:
		return nil, fmt.Errorf("the cache of %s is not filled: %w", k.opts.CRD, err)
	case current == nil:
		return nil, &meta.NoKindMatchError{GroupKind: k.kind.GroupKind(), SearchedVersions: []string{k.kind.Version}}
	}
	return current.cache, nil
}
