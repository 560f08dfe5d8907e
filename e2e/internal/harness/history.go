package harness

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"sync"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// change is one write to an object.
type change struct {
	*unstructured.Unstructured
	deleted bool
	// revision orders the changes of different kinds, which works because they share one etcd.
	revision int64
	seen     time.Time
	// staged is set for a status that the test wrote, which is no claim of HCO's.
	staged bool
}

func revision(resourceVersion string) int64 {
	n, _ := strconv.ParseInt(resourceVersion, 10, 64)
	return n
}

// objectSet holds objects by their UIDs.
type objectSet map[types.UID]*unstructured.Unstructured

// snapshot is all objects of a kind at one revision. A kind that is not served has none.
type snapshot struct {
	objects  objectSet
	revision int64
	// crd is the UID of the CRD that serves the kind, if one does.
	crd types.UID
	// terminating is set while the kind's CRD is being deleted.
	terminating bool
}

// recorder keeps every change to the objects of one kind, whenever that kind is served.
type recorder struct {
	client dynamic.Interface
	// crds speaks protobuf, since our CRDs are costly as JSON.
	crds     apiextensionsclient.CustomResourceDefinitionInterface
	resource schema.GroupVersionResource

	mu      sync.Mutex
	changes []change
	current objectSet
	// through is the revision up to which no change is missing.
	through int64
	// watching is set while a watch is open. It holds the crd of the snapshot that the watch began at.
	watching *types.UID
	gap      error
}

// run records until the context ends, or until changes are lost for good.
func (r *recorder) run(ctx context.Context) {
	for ticks := time.Tick(tick); ctx.Err() == nil; <-ticks {
		// Any other error passes, as when the API server restarts. If not, catchUp reports it.
		if err := r.follow(ctx); errors.Is(err, errGap) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.gap = err
			return
		}
	}
}

var errGap = errors.New("the history has a gap")

// follow records for as long as one watch lasts.
func (r *recorder) follow(ctx context.Context) error {
	now, err := r.read(ctx)
	if err != nil {
		return err
	}
	if now.crd == "" {
		r.record(now)
		return r.awaitCRD(ctx, now.revision)
	}

	// A new API server, or a new CRD, cannot resume a watch. But etcd still has each revision that was missed.
	for missed := r.position() + 1; missed <= now.revision; missed++ {
		then, err := r.list(ctx, metav1.ListOptions{ResourceVersion: fmt.Sprint(missed), ResourceVersionMatch: metav1.ResourceVersionMatchExact})
		if apierrors.IsResourceExpired(err) {
			return fmt.Errorf("%w: %s at revision %d: %w", errGap, r.resource.Resource, missed, err)
		}
		if err != nil {
			return err
		}
		r.record(then)
	}

	watcher, err := r.client.Resource(r.resource).Watch(ctx, metav1.ListOptions{ResourceVersion: fmt.Sprint(now.revision), AllowWatchBookmarks: true})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	r.setWatching(&now.crd)
	defer r.setWatching(nil)
	for event := range watcher.ResultChan() {
		obj, isObject := event.Object.(*unstructured.Unstructured)
		if !isObject || event.Type == watch.Error {
			return apierrors.FromObject(event.Object)
		}
		at := revision(obj.GetResourceVersion())
		r.mu.Lock()
		if event.Type != watch.Bookmark {
			r.add(obj, event.Type == watch.Deleted, at)
		}
		r.through = max(r.through, at)
		r.mu.Unlock()
	}
	return nil
}

// awaitCRD returns at the next change to the CRD. Until then, no object of the kind can be written.
func (r *recorder) awaitCRD(ctx context.Context, since int64) error {
	options := r.selectCRD()
	options.ResourceVersion = fmt.Sprint(since)
	watcher, err := r.crds.Watch(ctx, options)
	if err != nil {
		return err
	}
	defer watcher.Stop()
	r.setWatching(new(types.UID))
	defer r.setWatching(nil)
	if crd, changed := (<-watcher.ResultChan()).Object.(*apiextensionsv1.CustomResourceDefinition); changed {
		r.record(snapshot{revision: revision(crd.GetResourceVersion()) - 1})
	}
	return nil
}

func (r *recorder) setWatching(crd *types.UID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watching = crd
}

func (r *recorder) selectCRD() metav1.ListOptions {
	return metav1.ListOptions{FieldSelector: "metadata.name=" + r.resource.GroupResource().String()}
}

// read returns what the cluster has now. It asks the CRD, because an API server that is starting answers 404 for any kind.
func (r *recorder) read(ctx context.Context) (snapshot, error) {
	crds, err := r.crds.List(ctx, r.selectCRD())
	if err != nil {
		return snapshot{}, err
	}
	for _, crd := range crds.Items {
		if apihelpers.HasServedCRDVersion(&crd, r.resource.Version) {
			now, err := r.list(ctx, metav1.ListOptions{})
			now.crd, now.terminating = crd.GetUID(), crd.GetDeletionTimestamp() != nil
			return now, err
		}
	}
	return snapshot{revision: revision(crds.GetResourceVersion())}, nil
}

func (r *recorder) list(ctx context.Context, options metav1.ListOptions) (snapshot, error) {
	list, err := r.client.Resource(r.resource).List(ctx, options)
	if err != nil {
		return snapshot{}, fmt.Errorf("list %s: %w", r.resource.Resource, err)
	}
	s := snapshot{objects: objectSet{}, revision: revision(list.GetResourceVersion())}
	for _, obj := range list.Items {
		s.objects[obj.GetUID()] = &obj
	}
	return s, nil
}

// record adds the changes that lead to the snapshot.
func (r *recorder) record(s snapshot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for uid, obj := range r.current {
		if s.objects[uid] == nil {
			r.add(obj, true, s.revision)
		}
	}
	for uid, obj := range s.objects {
		if known := r.current[uid]; known == nil || !sameVersion(known, obj) {
			r.add(obj, false, s.revision)
		}
	}
	r.through = max(r.through, s.revision)
}

// add needs the lock.
func (r *recorder) add(obj *unstructured.Unstructured, deleted bool, at int64) {
	r.changes = append(r.changes, change{Unstructured: obj, deleted: deleted, revision: at, seen: time.Now()})
	r.current[obj.GetUID()] = obj
	if deleted {
		delete(r.current, obj.GetUID())
	}
}

func sameVersion(a, b *unstructured.Unstructured) bool {
	return a.GetResourceVersion() == b.GetResourceVersion()
}

func (r *recorder) position() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.through
}

// catchUp waits until the record has all that has happened so far. It returns the changes, and up to which revision they are complete.
func (r *recorder) catchUp(ctx context.Context) (changes []change, through int64, err error) {
	ticks := time.Tick(tick / 10)
	now, err := r.read(ctx)
	for err != nil && ctx.Err() == nil {
		<-ticks
		now, err = r.read(ctx)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("%w: %w", errGap, err)
	}
	for ; ctx.Err() == nil; <-ticks {
		r.mu.Lock()
		// A watch does not say that nothing has happened. But an open one that agrees with the cluster has delivered all.
		if r.watching != nil && *r.watching == now.crd && maps.EqualFunc(r.current, now.objects, sameVersion) {
			r.through = max(r.through, now.revision)
		}
		changes, through, err = r.changes, r.through, r.gap
		r.mu.Unlock()
		if err != nil || through >= now.revision {
			return changes, through, err
		}
	}
	return nil, 0, fmt.Errorf("%w: the watch of %s does not reach revision %d", errGap, r.resource.Resource, now.revision)
}

// entries returns the objects in a list of unstructured content.
func entries(list any) (found []map[string]any) {
	items, _ := list.([]any)
	for _, item := range items {
		if entry, isObject := item.(map[string]any); isObject {
			found = append(found, entry)
		}
	}
	return found
}

// Watcher opens watches on the kind of a list, for client-go's RetryWatcher.
func (c *Cluster) Watcher(list client.ObjectList) cache.WatcherWithContext {
	return listWatcher{c.Client, list}
}

type listWatcher struct {
	client client.WithWatch
	list   client.ObjectList
}

func (w listWatcher) WatchWithContext(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return w.client.Watch(ctx, w.list, &client.ListOptions{Raw: &options})
}
