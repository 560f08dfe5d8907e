package kube

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const defaultPageSize = 500

// Each yields the metadata of a kind's objects, and holds one page at a time. A client.Limit sets the size
// of a page. A kind that is not installed has no objects, but one that does not answer is an [UnservedError].
// An error ends the sequence.
func Each(ctx context.Context, live client.Reader, kind Kind, opts ...client.ListOption) iter.Seq2[*metav1.PartialObjectMetadata, error] {
	return paged[*metav1.PartialObjectMetadata](ctx, live, kind, &metav1.PartialObjectMetadataList{}, opts)
}

// EachWhole is Each for whole objects.
func EachWhole(ctx context.Context, live client.Reader, kind Kind, opts ...client.ListOption) iter.Seq2[*unstructured.Unstructured, error] {
	return paged[*unstructured.Unstructured](ctx, live, kind, &unstructured.UnstructuredList{}, opts)
}

// Collect gathers what Each or EachWhole yields.
func Collect[T any](objects iter.Seq2[T, error]) (all []T, _ error) {
	for obj, err := range objects {
		if err != nil {
			return nil, err
		}
		all = append(all, obj)
	}
	return all, nil
}

func paged[T client.Object](ctx context.Context, live client.Reader, kind Kind, empty client.ObjectList, opts []client.ListOption) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		// A filtered page may be short, or even empty, although more follows.
		for next, more := "", true; more; more = next != "" {
			page, _ := empty.DeepCopyObject().(client.ObjectList)
			items, err := readPage(ctx, live, kind, page, slices.Concat([]client.ListOption{client.Limit(defaultPageSize), client.Continue(next)}, opts))
			if err != nil {
				yield(*new(T), fmt.Errorf("list the objects of kind %s: %w", kind.Kind, err))
				return
			}
			for _, item := range items {
				kind.label(item)
				if obj, _ := item.(T); !yield(obj, nil) {
					return
				}
			}
			next = page.GetContinue()
		}
	}
}

func readPage(ctx context.Context, live client.Reader, kind Kind, page client.ObjectList, opts []client.ListOption) ([]runtime.Object, error) {
	page.GetObjectKind().SetGroupVersionKind(kind.ListGVK())
	switch err := live.List(ctx, page, opts...); {
	case IsAbsent(err):
		return nil, confirmGone(ctx, live, kind)
	case err != nil:
		return nil, err
	}
	return meta.ExtractListWithAlloc(page) // An object that is kept must not keep its whole page in memory.
}
