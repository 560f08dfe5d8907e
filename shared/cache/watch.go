package cache

import (
	"context"
	"math"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

const (
	// firstListTimeout is how long reads wait for a new watch, before they go to the API server.
	firstListTimeout = 5 * time.Second
	// firstSummaryTimeout is longer, since nothing else can answer for a scope of summaries.
	firstSummaryTimeout = time.Minute
	// watchLifetime is long, because each watch is followed by a list.
	watchLifetime = 30 * time.Minute
)

// startWatch runs a store's watch until stopWatch. The caller holds the cache's lock.
func (c *Cache) startWatch(s *store) {
	ctx, stop := context.WithCancel(c.lifetime)
	timeout := firstListTimeout
	if s.Keep == summaries {
		timeout = firstSummaryTimeout
	}
	firstList, endFirstList := context.WithTimeout(ctx, timeout)
	s.stop = stop
	s.locked(func() { s.firstList = firstList })

	f := &feed{cache: c, store: s, scope: s.Scope, watching: ctx, endFirstList: endFirstList}
	requests := toolscache.ToListWatcherWithWatchListSemantics(&toolscache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch}, f)
	// The back-off starts low, because the API server refuses a watch of a new kind for a moment.
	backoff := wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Jitter: 0.5, Cap: c.timings.MaxRetry, Steps: math.MaxInt}
	reflector := toolscache.NewReflectorWithOptions(requests, nil, f, toolscache.ReflectorOptions{
		Name: "cache", TypeDescription: s.Kind.Kind, Backoff: &backoff, MinWatchTimeout: watchLifetime,
	})
	go reflector.RunWithContext(ctx)
}

// stopWatch leaves the store's objects as they are. The caller holds the cache's lock.
func (c *Cache) stopWatch(s *store) {
	if s.stop == nil {
		return
	}
	s.stop()
	s.stop = nil
	s.locked(func() {
		s.open = false
		s.revision++
	})
	c.editFailure(s, func(failure) failure { return failure{} })
}

// feed is both ends of a store's reflector: its requests, and what it does with the answers. Only the reflector uses it.
type feed struct {
	cache        *Cache
	store        *store
	watching     context.Context
	endFirstList context.CancelFunc
	// scope is the store's, in the version that was last listed.
	scope Scope
	// isStopgap is set if that is the fallback although the kind's own version is served.
	isStopgap bool
	// justListed is set from a list until the attempt to watch from there.
	justListed bool
}

// IsWatchListSemanticsUnSupported makes the reflector begin with a list. That spares it objects which would not be kept,
// and shows at once whether a version answers.
func (f *feed) IsWatchListSemanticsUnSupported() bool {
	return f.store.Keep == Nothing || f.store.FallbackVersion != ""
}

// list asks for the present. The reflector's own version may be from before the last leader's writes, or from before a restore.
func (f *feed) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	options.ResourceVersion, options.Limit = "", pageSize
	isFirstPage := options.Continue == ""
	if isFirstPage {
		f.beginList()
		f.scope, f.isStopgap = f.store.Scope, false
	}
	page, err := f.cache.listPage(ctx, f.scope, options)
	if err != nil && isFirstPage && f.scope.FallbackVersion != "" {
		f.scope.Kind.Version, f.isStopgap = f.scope.FallbackVersion, !apierrors.IsNotFound(err)
		page, err = f.cache.listPage(ctx, f.scope, options)
	}
	if err != nil {
		f.noteFailure(err)
		return nil, err
	}
	f.justListed = true
	return page, nil
}

// watch never resumes. Whatever has ended the last watch may have been a restore of etcd, and no version would show that:
// the API server waits in silence for one that is in the future, and a busy cluster soon has it again with other content.
func (f *feed) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	sendsObjects, followsList := options.SendInitialEvents != nil, f.justListed
	f.justListed = false
	if sendsObjects {
		f.beginList()
		options.ResourceVersion = ""
	} else if !followsList {
		return nil, apierrors.NewResourceExpired("a watch is not resumed")
	}
	if f.isStopgap { // No event will say that the other version answers again.
		options.TimeoutSeconds = new(int64(math.Ceil(f.cache.timings.Recheck.Seconds())))
	}
	events, err := f.cache.openWatch(ctx, f.scope, options)
	if err != nil {
		f.justListed = followsList && apierrors.IsTooManyRequests(err) // The same API server is only asking for a moment.
		if !sendsObjects {                                             // Otherwise the reflector tries a list next.
			f.noteFailure(err)
		}
		return nil, err
	}
	f.cache.editFailure(f.store, func(failure) failure { return failure{} })
	f.setOpen(true)
	return stopNotifier{events, func() { f.setOpen(false) }}, nil
}

func (f *feed) beginList() {
	f.store.announce(f.watching, func() []Change {
		f.store.beginList()
		return nil
	})
}

func (f *feed) noteFailure(err error) {
	if !apierrors.IsTooManyRequests(err) {
		f.endFirstList()
	}
	if f.watching.Err() == nil {
		f.cache.editFailure(f.store, func(last failure) failure { return last.with(err, time.Now(), f.cache.timings.WatchGrace) })
	}
}

func (f *feed) setOpen(open bool) {
	f.store.announce(f.watching, func() []Change {
		f.store.locked(func() {
			f.store.open, f.store.version = open, f.scope.Kind.Version
			f.store.revision++
		})
		return f.newsOfList()
	})
}

// newsOfList is that anything may have changed. It waits until the store can answer, which takes both the list and the watch.
func (f *feed) newsOfList() []Change {
	if _, current := f.store.state(); !current {
		return nil
	}
	f.endFirstList()
	return []Change{{}}
}

// Replace implements toolscache.ReflectorStore, as do the methods below.
func (f *feed) Replace(items []any, position string) error {
	objects := make([]*Object, len(items))
	for i, listed := range items {
		objects[i] = listed.(*item).object
	}
	f.store.announce(f.watching, func() []Change {
		changes := f.store.replace(objects, position)
		return append(changes, f.newsOfList()...)
	})
	return nil
}

func (f *feed) Add(event any) error { return f.observe(event, false) }

func (f *feed) Update(event any) error { return f.observe(event, false) }

func (f *feed) Delete(event any) error { return f.observe(event, true) }

func (*feed) Resync() error { return nil }

func (f *feed) observe(event any, deleted bool) error {
	f.store.announce(f.watching, func() []Change { return []Change{f.store.observe(event.(*item).object, deleted)} })
	return nil
}

// stopNotifier tells when the reflector is done with a watch, which is as soon as that has ended.
type stopNotifier struct {
	watch.Interface
	stopped func()
}

func (n stopNotifier) Stop() {
	n.stopped()
	n.Interface.Stop()
}
