package kube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Name describes an object for messages, such as "DataSource kubevirt-os-images/fedora".
func Name(kind string, obj metav1.Object) string {
	if obj.GetNamespace() == "" {
		return kind + " " + obj.GetName()
	}
	return kind + " " + obj.GetNamespace() + "/" + obj.GetName()
}

// Deleting reports whether the deletion of obj has begun.
func Deleting(obj metav1.Object) bool { return !obj.GetDeletionTimestamp().IsZero() }

// IsAbsent reports whether err says that an object, or its whole kind, was not found.
// A kind that is only switched off says the same, so use [Get] or [Each] where absence justifies a step.
func IsAbsent(err error) bool { return apierrors.IsNotFound(err) || meta.IsNoMatchError(err) }

// Get reads an object of the kind from the API server, and reports whether it exists.
// A kind that is installed but does not answer is an [UnservedError].
func Get(ctx context.Context, live client.Reader, kind Kind, key client.ObjectKey, into client.Object) (found bool, err error) {
	if !addressable(key) {
		return false, nil
	}
	if err = live.Get(ctx, key, into); err == nil {
		kind.label(into)
		return true, nil
	}
	if err = UnlessGone(ctx, live, kind, err); err != nil {
		return false, fmt.Errorf("read %s: %w", Name(kind.Kind, &metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}), err)
	}
	return false, nil
}

// GetMetadata is Get for an object's metadata. It returns nil if the object does not exist.
func GetMetadata(ctx context.Context, live client.Reader, kind Kind, key client.ObjectKey) (*metav1.PartialObjectMetadata, error) {
	obj := kind.Metadata()
	if found, err := Get(ctx, live, kind, key, obj); !found {
		return nil, err
	}
	return obj, nil
}

// UnlessGone returns the error of a request for one object, or nil if it proves that the object does not exist.
func UnlessGone(ctx context.Context, live client.Reader, kind Kind, err error) error {
	switch {
	case IsMissing(err):
		return nil
	case IsAbsent(err):
		return confirmGone(ctx, live, kind)
	}
	return err
}

// IsMissing reports whether err is the 404 of a kind that answers, and not the bare one of a path that nobody serves.
func IsMissing(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) &&
		status.ErrStatus.Details != nil && status.ErrStatus.Details.Name != ""
}

// Unchanged returns the preconditions that limit a deletion to the very version that was judged.
func Unchanged(obj metav1.Object) client.Preconditions {
	return client.Preconditions{UID: new(obj.GetUID()), ResourceVersion: new(obj.GetResourceVersion())}
}

// OnlyStatusChanged compares two states of a resource.
func OnlyStatusChanged(before, after client.Object) bool {
	return before.GetUID() == after.GetUID() &&
		before.GetDeletionTimestamp().Equal(after.GetDeletionTimestamp()) &&
		maps.Equal(before.GetLabels(), after.GetLabels()) &&
		maps.Equal(before.GetAnnotations(), after.GetAnnotations()) &&
		slices.Equal(before.GetFinalizers(), after.GetFinalizers()) &&
		sameSpec(before, after)
}

// sameSpec looks past the generation, which a status raises too where it is no subresource.
func sameSpec(before, after client.Object) bool {
	if before.GetGeneration() == after.GetGeneration() {
		return true
	}
	a, _ := Content(before) // An object that cannot be encoded has no spec here.
	b, _ := Content(after)
	return a["spec"] != nil && reflect.DeepEqual(a["spec"], b["spec"])
}

// Stale returns the conflict that a write would meet, for a decision that rests on an outdated read of the object.
func Stale(kind Kind, name string) error {
	return apierrors.NewConflict(kind.Resource().GroupResource(), name, errors.New("it has changed since it was read"))
}

// addressable is false for a key that no object can have, and that the client would refuse to send.
func addressable(key client.ObjectKey) bool {
	return key.Name != "" && len(rest.IsValidPathSegmentName(key.Name))+len(rest.IsValidPathSegmentName(key.Namespace)) == 0
}
