package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"keelson.dev/ssp/internal/operand"
)

type objectID struct {
	gvk schema.GroupVersionKind
	key client.ObjectKey
}

// namedCaches gives each named object a cache of its own, since RBAC lets SSP see no other of its kind.
// All other reads go to the embedded reader.
type namedCaches struct {
	client.Reader
	scheme *runtime.Scheme
	byName map[objectID]client.Reader
}

func (n *namedCaches) add(mgr ctrl.Manager, ref operand.Ref) (cache.Cache, error) {
	options := cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: n.scheme, Mapper: mgr.GetRESTMapper(),
		DefaultFieldSelector: fields.OneTermEqualSelector("metadata.name", ref.Name), ReaderFailOnMissingInformer: true,
	}
	if ref.Namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{ref.Namespace: {}}
	}
	c, err := cache.New(mgr.GetConfig(), options)
	if err != nil {
		return nil, err
	}
	n.byName[objectID{ref.Kind.GroupVersionKind, ref.Key()}] = c
	return c, mgr.Add(c)
}

func (n *namedCaches) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	gvk, err := apiutil.GVKForObject(obj, n.scheme)
	if err != nil {
		return err
	}
	if reader, named := n.byName[objectID{gvk, key}]; named {
		return reader.Get(ctx, key, obj, opts...)
	}
	return n.Reader.Get(ctx, key, obj, opts...)
}
