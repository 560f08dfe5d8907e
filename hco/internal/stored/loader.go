package stored

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Loader reads a HyperConverged in the version that the operator should write it in. One pass at a time may use it.
//
// That is the version of its users. Server-side apply cannot drop a feature gate from an object that has owners in
// both versions, so the operator must not be the one owner in the other. It is v1beta1 if they use both: a write in v1
// would then need a conversion too, and if that failed, the API server would forget every owner in silence.
type Loader struct {
	Live client.Reader
	// FieldManager is the operator's own.
	FieldManager string
	// Grace is how long v1beta1 may fail before the owners count for less than a repair does.
	Grace time.Duration

	last         kube.Kind
	failingSince time.Time
}

// Load returns nil if the HyperConverged does not exist.
func (l *Loader) Load(ctx context.Context, key client.ObjectKey) (*unstructured.Unstructured, error) {
	if l.last == (kube.Kind{}) {
		l.last = Kind
	}
	raw, err := find(ctx, l.Live, l.last, key)
	if raw == nil {
		return nil, err
	}
	if wanted := l.usersKind(raw); wanted.GroupVersionKind != raw.GroupVersionKind() {
		again := wanted.Empty()
		switch err := l.Live.Get(ctx, key, again); {
		case err == nil:
			raw = again
		case !isOff(err) && !kube.Deleting(raw) && l.isWithinGrace():
			return nil, fmt.Errorf("read %s in %s: %w", kube.Name(Kind.Kind, raw), wanted.Version, err)
		}
	}
	if l.last = kube.KindOf(raw.GroupVersionKind()); l.last == l.usersKind(raw) {
		l.failingSince = time.Time{}
	}
	return raw, nil
}

func (l *Loader) isWithinGrace() bool {
	if l.failingSince.IsZero() {
		l.failingSince = time.Now()
	}
	return time.Since(l.failingSince) <= l.Grace
}

// usersKind is the one in which the object was read, if no user is recorded.
func (l *Loader) usersKind(raw *unstructured.Unstructured) kube.Kind {
	kind := kube.KindOf(raw.GroupVersionKind())
	for _, entry := range raw.GetManagedFields() {
		switch {
		case entry.Manager == l.FieldManager:
		case entry.APIVersion == Kind.GroupVersion().String():
			return Kind
		default:
			kind = KindV1
		}
	}
	return kind
}

// DropStaleOwnership forgets what the operator owns in a version that the users have left. It needs none of that,
// since it does not apply on the server.
func (l *Loader) DropStaleOwnership(obj metav1.Object) {
	entries := obj.GetManagedFields()
	kept := slices.DeleteFunc(slices.Clone(entries), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == l.FieldManager && entry.APIVersion != l.last.GroupVersion().String()
	})
	if len(kept) < len(entries) && len(kept) > 0 { // The API server ignores an empty list.
		obj.SetManagedFields(kept)
	}
}
