package takeover

import (
	"context"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Cluster is where upstream runs, or ran.
type Cluster struct {
	Client    client.Client
	Discovery discovery.DiscoveryInterface
	Namespace string
}

type objects []*unstructured.Unstructured

func (list objects) names() (names []string) {
	for _, obj := range list {
		names = append(names, nameOf(obj))
	}
	return names
}

func (list objects) where(keep func(*unstructured.Unstructured) bool) (kept objects) {
	for _, obj := range list {
		if keep(obj) {
			kept = append(kept, obj)
		}
	}
	return kept
}

func (list objects) ofKind(kind kube.Kind) objects {
	return list.where(func(obj *unstructured.Unstructured) bool {
		return obj.GroupVersionKind().GroupKind() == kind.GroupKind()
	})
}

// find returns the object of the same kind and name, or nil.
func (list objects) find(like *unstructured.Unstructured) *unstructured.Unstructured {
	for _, obj := range list {
		if nameOf(obj) == nameOf(like) {
			return obj
		}
	}
	return nil
}

// each stops at the first error.
func (list objects) each(ctx context.Context, do func(context.Context, *unstructured.Unstructured) error) error {
	for _, obj := range list {
		if err := do(ctx, obj); err != nil {
			return fmt.Errorf("%s: %w", nameOf(obj), err)
		}
	}
	return nil
}

func nameOf(obj *unstructured.Unstructured) string { return kube.Name(obj.GetKind(), obj) }

// named returns an object that has only its identity.
func named(kind kube.Kind, namespace, name string) *unstructured.Unstructured {
	obj := kind.Empty()
	obj.SetNamespace(namespace)
	obj.SetName(name)
	return obj
}

func identity(obj *unstructured.Unstructured) *unstructured.Unstructured {
	return named(kube.KindOf(obj.GroupVersionKind()), obj.GetNamespace(), obj.GetName())
}

// get returns nil if the object or its kind does not exist. The client ignores the namespace of a kind that has none.
func (c Cluster) get(ctx context.Context, like *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	obj := identity(like)
	if found, err := kube.Get(ctx, c.Client, kube.KindOf(like.GroupVersionKind()), client.ObjectKeyFromObject(like), obj); !found {
		return nil, err
	}
	return obj, nil
}

// existing reads those of the objects that exist.
func (c Cluster) existing(ctx context.Context, wanted objects) (found objects, err error) {
	for _, like := range wanted {
		obj, err := c.get(ctx, like)
		if err != nil {
			return nil, err
		}
		if obj != nil && found.find(obj) == nil {
			found = append(found, obj)
		}
	}
	return found, nil
}

func (c Cluster) in(names inventory) (list objects) {
	for _, entry := range names {
		for _, name := range entry.names {
			list = append(list, named(entry.kind, c.Namespace, name))
		}
	}
	return list
}

func (c Cluster) list(ctx context.Context, kind kube.Kind, opts ...client.ListOption) (objects, error) {
	return kube.Collect(kube.EachWhole(ctx, c.Client, kind, opts...))
}

// edit changes an object as it is now. It does nothing if that is gone.
func (c Cluster) edit(ctx context.Context, like *unstructured.Unstructured, change func(*unstructured.Unstructured) error) error {
	before, err := c.get(ctx, like)
	if before == nil {
		return err
	}
	after := before.DeepCopy()
	if err := change(after); err != nil || reflect.DeepEqual(before.Object, after.Object) {
		return err
	}
	return c.Client.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

// remove deletes the objects, and is pending until all are gone. An object of the same name that is spared counts as gone.
// A Deployment is deleted in the foreground, so that it is gone only when its pods are.
func (c Cluster) remove(ctx context.Context, list objects, spare func(*unstructured.Unstructured) bool) error {
	standing := func() (objects, error) {
		found, err := c.existing(ctx, list)
		return found.where(func(obj *unstructured.Unstructured) bool { return !spare(obj) }), err
	}
	found, err := standing()
	if err != nil {
		return err
	}
	err = found.each(ctx, func(ctx context.Context, obj *unstructured.Unstructured) error {
		policy := metav1.DeletePropagationBackground
		if obj.GetKind() == "Deployment" {
			policy = metav1.DeletePropagationForeground
		}
		if kube.Deleting(obj) {
			return nil
		}
		return client.IgnoreNotFound(c.Client.Delete(ctx, obj, client.PropagationPolicy(policy), client.Preconditions{UID: new(obj.GetUID())}))
	})
	if err != nil {
		return err
	}
	if found, err = standing(); err != nil || len(found) == 0 {
		return err
	}
	return fmt.Errorf("%s is still there", nameOf(found[0]))
}
