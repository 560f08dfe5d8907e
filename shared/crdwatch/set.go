// Package crdwatch follows kinds that may come and go while an operator runs. It watches each for as
// long as it is served, any number of times over, and tells controllers when that changes.
//
// Every appearance of a kind gets a cache of its own, which ends with it. A vanished kind therefore
// leaves no dead informer behind in the manager's cache, where it would hold up all the others.
package crdwatch

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
)

// Options describe an optional kind.
type Options struct {
	// CRD is the name of its CustomResourceDefinition: plural.group.
	CRD string
	// Object is an empty object of the kind, typed or unstructured. A cache holds it in that form.
	// Use unstructured for a kind that tenants can create: one object that does not decode stops a typed cache.
	Object client.Object

	// MayBeAggregated also looks for an APIService of the kind's group, as OpenShift has for its own kinds.
	MayBeAggregated bool

	// Uncached keeps no objects. Such a kind offers Notify, but not Objects or reads.
	Uncached bool
	// Selector limits the cache. If nil, the cache holds every object of the kind.
	Selector labels.Selector
	// Trim, if set, shrinks each object before the cache stores it.
	Trim toolscache.TransformFunc
	// Indexes make fields available to client.MatchingFields.
	Indexes map[string]client.IndexerFunc
}

// Set holds an operator's optional kinds. As a client.Reader it reads those from their own caches,
// with a no-match error while one is absent, and all other kinds from the manager's cache.
type Set struct {
	mgr    manager.Manager
	mapper *pacedMapper
	cached map[schema.GroupVersionKind]*Kind
}

var _ client.Reader = (*Set)(nil)

// NewSet returns an empty set.
func NewSet(mgr manager.Manager) *Set {
	return &Set{mgr: mgr, mapper: &pacedMapper{mapper: mgr.GetRESTMapper()}, cached: map[schema.GroupVersionKind]*Kind{}}
}

// Add starts following a kind once the manager runs. It must be called before that.
func (s *Set) Add(opts Options) (*Kind, error) {
	kind, err := newKind(s.mgr, s.mapper, opts)
	if err != nil {
		return nil, err
	}
	if !opts.Uncached {
		s.cached[kind.kind.GroupVersionKind] = kind
	}
	return kind, s.mgr.Add(manager.RunnableFunc(kind.follow))
}

// AddUncached starts following a kind of which no objects are kept.
func (s *Set) AddUncached(kind kube.Kind) (*Kind, error) {
	return s.Add(Options{CRD: kind.CRDName(), Object: kind.Empty(), MayBeAggregated: kind.MayBeAggregated, Uncached: true})
}

// Get implements client.Reader. It decodes what is cached unstructured, if obj is typed.
func (s *Set) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	reader, err := s.readerFor(ctx, obj)
	if err != nil {
		return err
	}
	gvk, _ := apiutil.GVKForObject(obj, s.mgr.GetScheme()) // readerFor has reported an unknown type.
	if kind, ok := s.cached[gvk]; !ok || !isUnstructured(kind.opts.Object) || isUnstructured(obj) {
		return reader.Get(ctx, key, obj, opts...)
	}
	cached := kube.KindOf(gvk).Empty()
	if err := reader.Get(ctx, key, cached, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	return decode.Into(cached.Object, obj)
}

// List implements client.Reader.
func (s *Set) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	reader, err := s.readerFor(ctx, list)
	if err != nil {
		return err
	}
	return reader.List(ctx, list, opts...)
}

func (s *Set) readerFor(ctx context.Context, obj runtime.Object) (client.Reader, error) {
	gvk, err := apiutil.GVKForObject(obj, s.mgr.GetScheme())
	if err != nil {
		return nil, err
	}
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	if kind, ok := s.cached[gvk]; ok {
		return kind.reader(ctx)
	}
	return s.mgr.GetCache(), nil
}

func isUnstructured(obj client.Object) bool {
	_, is := obj.(runtime.Unstructured)
	return is
}
