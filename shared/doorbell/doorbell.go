// Package doorbell watches a kind without caching it. It suits kinds that are not ours, of which a
// cluster may hold any number: a controller is woken by a change, and reads what it needs from the server.
package doorbell

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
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

// MapFunc says whom a ring concerns. The object is nil when the watch has just been opened:
// changes may have been missed, so everyone who depends on the kind must look again.
type MapFunc func(ctx context.Context, changed *metav1.PartialObjectMetadata) []reconcile.Request

// Bell is a watch on the metadata of one resource.
type Bell struct {
	resource  metadata.Getter
	name      string
	namespace string
	fields    string
	labels    string
}

// New returns a bell for a resource in all namespaces. The field selector may be empty.
func New(mgr manager.Manager, resource schema.GroupVersionResource, fieldSelector string) (Bell, error) {
	client, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return Bell{}, err
	}
	return Bell{resource: client.Resource(resource), name: resource.GroupResource().String(), fields: fieldSelector}, nil
}

// In limits the bell to one namespace.
func (b Bell) In(namespace string) Bell {
	b.namespace = namespace
	return b
}

// Labelled limits the bell to the objects that have the labels.
func (b Bell) Labelled(set map[string]string) Bell {
	b.labels = labels.FormatLabels(set)
	return b
}

// Source feeds a controller from the bell.
func (b Bell) Source(concerned MapFunc) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		go b.Listen(ctx, func(changed *metav1.PartialObjectMetadata) {
			for _, request := range concerned(ctx, changed) {
				queue.Add(request)
			}
		})
		return nil
	})
}

// Listen calls ring for every change until ctx ends, and with nil whenever it opens the watch.
func (b Bell) Listen(ctx context.Context, ring func(*metav1.PartialObjectMetadata)) {
	for delay := firstRetry; ; delay = min(2*delay, maxRetry) {
		opened := time.Now()
		err := b.watch(ctx, ring)
		if err != nil && ctx.Err() == nil && !apierrors.IsNotFound(err) && !apierrors.IsResourceExpired(err) {
			log.FromContext(ctx).Error(err, "Watch failed", "resource", b.name)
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

func (b Bell) watch(ctx context.Context, ring func(*metav1.PartialObjectMetadata)) error {
	// The list serves only to learn the current resourceVersion.
	list, err := b.resource.Namespace(b.namespace).List(ctx, metav1.ListOptions{FieldSelector: b.fields, LabelSelector: b.labels, Limit: 1})
	if err != nil {
		return err
	}
	watcher, err := b.resource.Namespace(b.namespace).Watch(ctx,
		metav1.ListOptions{FieldSelector: b.fields, LabelSelector: b.labels, ResourceVersion: list.ResourceVersion})
	if err != nil {
		return err
	}
	defer watcher.Stop()

	ring(nil)
	for event := range watcher.ResultChan() {
		if event.Type == watch.Error {
			return apierrors.FromObject(event.Object)
		}
		if changed, ok := event.Object.(*metav1.PartialObjectMetadata); ok {
			ring(changed)
		}
	}
	return nil
}
