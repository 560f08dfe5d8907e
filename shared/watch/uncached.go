// Package watch has the watches that keep no objects, and notices when any watch keeps failing.
package watch

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

const (
	firstRetry = 100 * time.Millisecond
	maxRetry   = 10 * time.Second
)

// MapFunc says whom a change concerns. The object is nil when the watch has just been opened:
// changes may have been missed, so everyone who depends on the kind must look again.
type MapFunc func(ctx context.Context, changed *metav1.PartialObjectMetadata) []reconcile.Request

// Uncached is a watch on the metadata of one resource. It suits kinds that are not ours, of which a cluster
// may hold any number: a controller is notified of a change, and reads what it needs from the server.
type Uncached struct {
	resource  metadata.Getter
	name      string
	namespace string
	fields    string
}

// New returns a watch for a resource in all namespaces. The field selector may be empty.
func New(mgr manager.Manager, resource schema.GroupVersionResource, fieldSelector string) (Uncached, error) {
	client, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return Uncached{}, err
	}
	return Uncached{resource: client.Resource(resource), name: resource.GroupResource().String(), fields: fieldSelector}, nil
}

// In limits the watch to one namespace.
func (w Uncached) In(namespace string) Uncached {
	w.namespace = namespace
	return w
}

// Source feeds a controller from the watch.
func (w Uncached) Source(concerned MapFunc) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		go w.Listen(ctx, func(changed *metav1.PartialObjectMetadata) {
			for _, request := range concerned(ctx, changed) {
				queue.Add(request)
			}
		})
		return nil
	})
}

// Listen calls notify for every change until ctx ends, and with nil whenever it opens the watch.
// An object that is gone comes with a deletionTimestamp.
func (w Uncached) Listen(ctx context.Context, notify func(*metav1.PartialObjectMetadata)) {
	for delay := firstRetry; ; delay = min(2*delay, maxRetry) {
		opened := time.Now()
		err := w.watch(ctx, notify)
		if err != nil && ctx.Err() == nil && !apierrors.IsNotFound(err) && !apierrors.IsResourceExpired(err) {
			log.FromContext(ctx).Error(err, "Watch failed", "resource", w.name)
		}
		if time.Since(opened) > maxRetry {
			delay = firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

func (w Uncached) watch(ctx context.Context, notify func(*metav1.PartialObjectMetadata)) error {
	// The list serves only to learn the current resourceVersion.
	list, err := w.resource.Namespace(w.namespace).List(Preparing(ctx), metav1.ListOptions{FieldSelector: w.fields, Limit: 1})
	if err != nil {
		return err
	}
	watcher, err := w.resource.Namespace(w.namespace).Watch(ctx,
		metav1.ListOptions{FieldSelector: w.fields, ResourceVersion: list.ResourceVersion})
	if err != nil {
		return err
	}
	defer watcher.Stop()

	notify(nil)
	for event := range watcher.ResultChan() {
		if event.Type == apiwatch.Error {
			return apierrors.FromObject(event.Object)
		}
		if changed, ok := event.Object.(*metav1.PartialObjectMetadata); ok {
			if event.Type == apiwatch.Deleted {
				changed.SetDeletionTimestamp(new(metav1.Now()))
			}
			notify(changed)
		}
	}
	return nil
}
