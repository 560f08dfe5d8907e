// Package listing reads many objects from the API server, at a cost that suits the job.
package listing

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
)

const defaultPageSize = 500

// Each yields the metadata of a kind's objects, and holds one page at a time. A client.Limit sets the size
// of a page. A kind that is not served has no objects, and an error ends the sequence.
func Each(ctx context.Context, live client.Reader, kind schema.GroupVersionKind, opts ...client.ListOption) iter.Seq2[*metav1.PartialObjectMetadata, error] {
	return func(yield func(*metav1.PartialObjectMetadata, error) bool) {
		// A filtered page may be short, or even empty, although more follows.
		for next := ""; ; {
			page := &metav1.PartialObjectMetadataList{}
			page.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
			err := live.List(ctx, page, slices.Concat([]client.ListOption{client.Limit(defaultPageSize), client.Continue(next)}, opts)...)
			if err != nil && !apply.IsAbsent(err) {
				yield(nil, fmt.Errorf("list the objects of kind %s: %w", kind.Kind, err))
				return
			}
			for _, obj := range page.Items {
				obj.SetGroupVersionKind(kind)
				if !yield(&obj, nil) {
					return
				}
			}
			if next = page.Continue; next == "" {
				return
			}
		}
	}
}

// All collects what Each yields.
func All(ctx context.Context, live client.Reader, kind schema.GroupVersionKind, opts ...client.ListOption) ([]*metav1.PartialObjectMetadata, error) {
	var all []*metav1.PartialObjectMetadata
	for obj, err := range Each(ctx, live, kind, opts...) {
		if err != nil {
			return nil, err
		}
		all = append(all, obj)
	}
	return all, nil
}

// Refresh reads each object of a cached list again, and leaves out those that are gone. It is for a kind with
// one or two objects: the API server holds a list for up to 100 ms if another has just come, but never a get.
func Refresh(ctx context.Context, live client.Reader, kind schema.GroupVersionKind, cached client.ObjectList) ([]*unstructured.Unstructured, error) {
	var current []*unstructured.Unstructured
	err := meta.EachListItem(cached, func(item runtime.Object) error {
		stale, _ := item.(client.Object)
		obj := &unstructured.Unstructured{}
		obj.SetGroupVersionKind(kind)
		if err := live.Get(ctx, client.ObjectKeyFromObject(stale), obj); err == nil {
			current = append(current, obj)
		} else if !apply.IsAbsent(err) {
			return fmt.Errorf("read %s: %w", apply.Name(kind.Kind, stale), err)
		}
		return nil
	})
	return current, err
}
