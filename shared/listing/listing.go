// Package listing reads many objects from the API server.
//
// Deprecated: use keelson.dev/shared/kube.
package listing

import (
	"context"
	"iter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Each forwards to [kube.Each].
func Each(ctx context.Context, live client.Reader, kind schema.GroupVersionKind, opts ...client.ListOption) iter.Seq2[*metav1.PartialObjectMetadata, error] {
	return kube.Each(ctx, live, kube.KindOf(kind), opts...)
}

// All collects what Each yields.
func All(ctx context.Context, live client.Reader, kind schema.GroupVersionKind, opts ...client.ListOption) ([]*metav1.PartialObjectMetadata, error) {
	return kube.Collect(Each(ctx, live, kind, opts...))
}

// Refresh forwards to [kube.Refresh].
func Refresh(ctx context.Context, live client.Reader, kind schema.GroupVersionKind, cached client.ObjectList) ([]*unstructured.Unstructured, error) {
	return kube.Refresh(ctx, live, kube.KindOf(kind), cached)
}
