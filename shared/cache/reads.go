package cache

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Get implements client.Reader.
func (c *Cache) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	return c.NewView().Get(ctx, key, into, opts...)
}

// List implements client.Reader. An answer from memory is one page, whatever the limit.
func (c *Cache) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	return c.NewView().List(ctx, into, opts...)
}

// Live returns a reader that asks the API server. Memory is then at least as new as each object that it has got.
//
// It spares the request only for a followed kind that seems to have no CRD, which [kube.Get] and [kube.Each] then confirm.
func (c *Cache) Live() client.Reader { return liveReader{c} }

type liveReader struct{ cache *Cache }

func (r liveReader) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	return r.cache.fetch(ctx, key, into, false, opts...)
}

func (r liveReader) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	return r.cache.fetchList(ctx, into, opts...)
}

// LastKnown returns a reader that neither waits nor asks the API server, for handlers and probes. It answers
// from a scope that has once been listed, even while its watch is down, and with as much as that scope keeps.
func (c *Cache) LastKnown() client.Reader { return lastKnownReader{c} }

type lastKnownReader struct{ cache *Cache }

func (r lastKnownReader) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	gvk, err := r.cache.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	s, err := firstListed(gvk, r.cache.storesFor(gvk, key))
	if err != nil {
		return err
	}
	return answer(gvk, key, s.lookUp(key).lastKnown(into), into)
}

func (r lastKnownReader) List(_ context.Context, into client.ObjectList, opts ...client.ListOption) error {
	gvk, options, stores, err := r.cache.storesToList(into, opts)
	if err != nil {
		return err
	}
	s, err := firstListed(gvk, stores)
	if err != nil {
		return err
	}
	return r.cache.fillList(gvk, s, options, into, func(key client.ObjectKey, item client.Object) error {
		return answer(gvk, key, s.lookUp(key).lastKnown(item), item)
	})
}

func firstListed(gvk schema.GroupVersionKind, stores []*store) (*store, error) {
	for _, s := range stores {
		var hasListed bool
		s.locked(func() { hasListed = s.hasListed })
		if hasListed {
			return s, nil
		}
	}
	return nil, notListed(kube.KindOf(gvk))
}

func notListed(kind kube.Kind) error { return fmt.Errorf("the %s have not been read yet", kind.Plural) }

// answer fills into with an object from memory, which is nil if there is none.
func answer(gvk schema.GroupVersionKind, key client.ObjectKey, obj *Object, into client.Object) error {
	if obj == nil {
		return apierrors.NewNotFound(kube.KindOf(gvk).Resource().GroupResource(), key.Name)
	}
	err := obj.fill(into)
	if into.GetObjectKind().GroupVersionKind().Empty() {
		into.GetObjectKind().SetGroupVersionKind(gvk)
	}
	return err
}

// fetch reads from the API server, and remembers the answer. With keepWhole, a scope of metadata keeps all of it.
func (c *Cache) fetch(ctx context.Context, key client.ObjectKey, into client.Object, keepWhole bool, opts ...client.GetOption) error {
	gvk, err := c.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	if err := c.kinds.checkDefined(gvk); err != nil {
		return err
	}
	stores := c.storesFor(gvk, key)
	former := make([]*Object, len(stores))
	for i, s := range stores {
		former[i] = s.lookUp(key).object()
		if s.FallbackVersion != "" {
			gvk = s.watchedKind(gvk)
			into.GetObjectKind().SetGroupVersionKind(gvk)
		}
	}
	err = c.Client.Get(ctx, key, into, opts...)
	if err == nil {
		remember(stores, gvk, into, keepWhole)
	} else if kube.IsMissing(err) {
		for i, s := range stores {
			s.edit(key, func(e entry) entry { return e.withoutObject(former[i]) })
		}
	}
	return err
}

func (c *Cache) fetchList(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	gvk, _, _, err := c.storesToList(into, opts)
	if err = cmp.Or(err, c.kinds.checkDefined(gvk)); err != nil {
		return err
	}
	return c.Client.List(ctx, into, opts...)
}

func (c *Cache) storesToList(list client.ObjectList, opts []client.ListOption) (schema.GroupVersionKind, *client.ListOptions, []*store, error) {
	gvk, err := c.GroupVersionKindFor(list)
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	options := (&client.ListOptions{}).ApplyOptions(opts)
	return gvk, options, c.storesOf(gvk, func(s Scope) bool { return s.covers(options) }), err
}

// fillList gets each object that the options select.
func (c *Cache) fillList(gvk schema.GroupVersionKind, s *store, options *client.ListOptions, into client.ObjectList, get func(client.ObjectKey, client.Object) error) error {
	var items []runtime.Object
	for _, key := range s.keys(options.Namespace) {
		item, err := c.newItem(gvk, into)
		if err == nil {
			err = get(key, item)
		}
		switch {
		case kube.IsMissing(err):
		case err != nil:
			return err
		case options.LabelSelector == nil || options.LabelSelector.Matches(labels.Set(item.GetLabels())):
			items = append(items, item)
		}
	}
	return meta.SetList(into, items)
}

func (c *Cache) newItem(gvk schema.GroupVersionKind, list client.ObjectList) (client.Object, error) {
	switch list.(type) {
	case *unstructured.UnstructuredList:
		return kube.KindOf(gvk).Empty(), nil
	case *metav1.PartialObjectMetadataList:
		return kube.KindOf(gvk).Metadata(), nil
	}
	typed, err := c.Scheme().New(gvk)
	item, _ := typed.(client.Object)
	return item, err
}
