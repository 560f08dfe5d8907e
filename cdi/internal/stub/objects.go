package stub

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
)

// The kinds that are listed by their metadata alone.
var (
	DataSourceKind = cdiv1.GroupVersion.WithKind("DataSource")
	DataVolumeKind = cdiv1.GroupVersion.WithKind("DataVolume")
	ClaimKind      = corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim")
)

// Find reads an object, and returns nil if it or its kind does not exist.
func Find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, key client.ObjectKey) (P, error) {
	if !addressable(key) {
		return nil, nil
	}
	obj := P(new(T))
	switch err := reader.Get(ctx, key, obj); {
	case apply.IsAbsent(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", key, err)
	}
	return obj, nil
}

// Locate returns the key of what a reference points to, as seen from the given namespace.
func Locate(ref cdiv1.Reference, namespace string) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}
}

// addressable is false for a reference that no object can match, and that the client would refuse to send.
func addressable(key client.ObjectKey) bool {
	return key.Name != "" && len(rest.IsValidPathSegmentName(key.Name))+len(rest.IsValidPathSegmentName(key.Namespace)) == 0
}

// Deleting reports whether the deletion of obj has begun.
func Deleting(obj metav1.Object) bool {
	return !obj.GetDeletionTimestamp().IsZero()
}

// Delete deletes obj only if it is exactly as it was read, since a label or a binding that changed
// in between may have been the reason.
func Delete(ctx context.Context, c client.Client, obj client.Object, propagation metav1.DeletionPropagation) error {
	if Deleting(obj) {
		return nil
	}
	gvk, err := c.GroupVersionKindFor(obj)
	if err != nil {
		return err
	}
	name := apply.Name(gvk.Kind, obj)
	unchanged := client.Preconditions{UID: new(obj.GetUID()), ResourceVersion: new(obj.GetResourceVersion())}
	switch err := c.Delete(ctx, obj, unchanged, client.PropagationPolicy(propagation)); {
	case apply.IsAbsent(err):
		return nil
	case err != nil:
		return fmt.Errorf("delete %s: %w", name, err)
	}
	log.FromContext(ctx).Info("Deleted", "object", name)
	return nil
}

// PatchFrom returns the patch from before to a changed copy of it, which fails if someone else was quicker.
func PatchFrom(before client.Object) client.Patch {
	return client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
}
