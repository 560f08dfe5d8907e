// Package cached is a client that answers reads from memory, for as long as a watch keeps that memory true.
//
// It differs from an informer's cache in three ways, so that a pass can use it as it would the API server:
//
//   - It knows its own writes at once, so no pass mistakes an old object for the answer to the last one.
//   - It asks the API server whenever it cannot vouch for an answer: outside its scopes, while a watch is down,
//     and after a write that failed.
//   - It keeps JSON, which is a fraction of the size of an object, and which no stored value can fail to fill.
//
// It may still lag behind other writers. That is safe for a creation and for a locked patch, which then
// conflict. It is not for a deletion, which needs a read from the API server.
package cached

import (
	"context"
	"reflect"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"keelson.dev/shared/kube"
)

// Client is safe for concurrent use. It caches nothing until a scope is watched: see [Client.Source].
type Client struct {
	client.Client
	rest rest.Interface

	mu     sync.Mutex
	stores []*store
}

// New wraps the manager's client, which must read from the API server.
func New(mgr manager.Manager) (*Client, error) {
	api, err := rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(mgr.GetConfig()), mgr.GetHTTPClient())
	return &Client{Client: mgr.GetClient(), rest: api}, err
}

// Get implements client.Reader.
func (c *Client) Get(ctx context.Context, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	return c.NewView().Get(ctx, key, into, opts...)
}

// List implements client.Reader. An answer from memory is one page, whatever the limit.
func (c *Client) List(ctx context.Context, into client.ObjectList, opts ...client.ListOption) error {
	return c.NewView().List(ctx, into, opts...)
}

// Refresh is Get for a caller that knows memory to be behind.
func (c *Client) Refresh(ctx context.Context, key client.ObjectKey, into client.Object) error {
	gvk, err := c.GroupVersionKindFor(into)
	if err != nil {
		return err
	}
	return c.fetch(ctx, gvk, key, into)
}

// storesOf returns those of a kind that pass the test. The ones with whole objects come first.
func (c *Client) storesOf(gvk schema.GroupVersionKind, test func(Scope) bool) (found []*store) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.stores {
		switch {
		case s.Kind.GroupVersionKind != gvk || !test(s.Scope):
		case s.Whole:
			found = slices.Insert(found, 0, s)
		default:
			found = append(found, s)
		}
	}
	return found
}

func (c *Client) storesFor(gvk schema.GroupVersionKind, key client.ObjectKey) []*store {
	return c.storesOf(gvk, func(s Scope) bool { return s.reaches(key) })
}

// fill decodes an entry, or asks the API server if the entry will not do.
func (c *Client) fill(ctx context.Context, gvk schema.GroupVersionKind, key client.ObjectKey, e entry, into client.Object) error {
	if e.unsure || !e.whole && !isMetadata(into) {
		return c.fetch(ctx, gvk, key, into)
	}
	reflect.ValueOf(into).Elem().SetZero()
	var target any = into
	if content, is := into.(*unstructured.Unstructured); is {
		target = &content.Object
	}
	err := utiljson.Unmarshal(e.content, target)
	into.GetObjectKind().SetGroupVersionKind(gvk)
	return err
}

// fetch reads from the API server, and remembers the answer.
func (c *Client) fetch(ctx context.Context, gvk schema.GroupVersionKind, key client.ObjectKey, into client.Object, opts ...client.GetOption) error {
	stores := c.storesFor(gvk, key)
	before := make([]string, len(stores))
	for i, s := range stores {
		before[i] = s.versionOf(key)
	}
	err := c.Client.Get(ctx, key, into, opts...)
	if err == nil {
		remember(stores, into)
	} else if kube.IsMissing(err) {
		for i, s := range stores {
			s.forget(key, before[i])
		}
	}
	return err
}

// fillList decodes those of the entries that have the labels.
func (c *Client) fillList(ctx context.Context, gvk schema.GroupVersionKind, entries []keyedEntry, selector labels.Selector, into client.ObjectList) error {
	var items []runtime.Object
	for _, e := range entries {
		item, err := c.newItem(gvk, into)
		if err == nil {
			err = c.fill(ctx, gvk, e.key, e.entry, item)
		}
		switch {
		case kube.IsMissing(err):
		case err != nil:
			return err
		case selector == nil || selector.Matches(labels.Set(item.GetLabels())):
			items = append(items, item)
		}
	}
	return meta.SetList(into, items)
}

func (c *Client) newItem(gvk schema.GroupVersionKind, list client.ObjectList) (client.Object, error) {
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

func isMetadata(obj client.Object) bool {
	_, is := obj.(*metav1.PartialObjectMetadata)
	return is
}

func notFound(gvk schema.GroupVersionKind, key client.ObjectKey) error {
	return apierrors.NewNotFound(kube.KindOf(gvk).Resource().GroupResource(), key.Name)
}
