package stored

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/kube"
)

// Loader reads a HyperConverged in the version that the operator should write it in. One pass at a time may use it.
//
// That is the version of its users. Server-side apply cannot drop a feature gate from an object that has owners in
// both versions, so the operator must not be the one owner in the other. It is v1beta1 if they use both: a write in v1
// would then need a conversion too, and if that failed, the API server would forget every owner in silence.
type Loader struct {
	Reader client.Reader
	// FieldManager is the operator's own.
	FieldManager string
	// Grace is how long v1beta1 may fail before the owners count for less than a repair does.
	Grace time.Duration

	last kube.Kind
	// failingSince is zero unless v1beta1 has failed, and not answered since.
	failingSince time.Time
}

// Load returns nil if the HyperConverged does not exist.
func (l *Loader) Load(ctx context.Context, key client.ObjectKey) (*unstructured.Unstructured, error) {
	first := l.Kind()
	if l.IsFailing() {
		first = Kind
	}
	raw, err := l.read(ctx, first, key)
	if raw != nil && first != l.usersKind(raw) && first == kube.KindOf(raw.GroupVersionKind()) {
		raw, err = l.read(ctx, l.usersKind(raw), key)
	}
	if raw == nil {
		return nil, err
	}
	if l.last = kube.KindOf(raw.GroupVersionKind()); l.last == KindV1 && l.usersKind(raw) == Kind && !kube.Deleting(raw) && !l.HasGivenUp() {
		return nil, fmt.Errorf("read %s: %w", kube.Name(Kind.Kind, raw), ErrNoConversion)
	}
	return raw, nil
}

// Kind returns the one in which the HyperConverged was last loaded.
func (l *Loader) Kind() kube.Kind { return cmp.Or(l.last, Kind) }

// ErrNoConversion says why v1beta1 fails. The API server's own words differ from one attempt to the next.
var ErrNoConversion = errors.New("the API server cannot have hco-operator convert to v1beta1")

// read notes whether v1beta1 answers, if it asks for that.
func (l *Loader) read(ctx context.Context, first kube.Kind, key client.ObjectKey) (*unstructured.Unstructured, error) {
	raw, err := FindFirstIn(ctx, l.Reader, first, key)
	switch {
	case first != Kind || err != nil:
	case raw == nil || !convert.IsV1(raw):
		l.failingSince = time.Time{}
	case !l.IsFailing():
		l.failingSince = time.Now()
	}
	return raw, err
}

// IsFailing reports whether v1beta1 failed when it was last read. Each Load then tries it again.
func (l *Loader) IsFailing() bool { return !l.failingSince.IsZero() }

// HasGivenUp reports whether v1beta1 has been failing for longer than the grace.
func (l *Loader) HasGivenUp() bool { return l.IsFailing() && time.Since(l.failingSince) > l.Grace }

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
	DropManagers(obj, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == l.FieldManager && entry.APIVersion != l.last.GroupVersion().String()
	})
}

// DropManagers forgets what some field managers own. No field changes.
func DropManagers(obj metav1.Object, isOld func(metav1.ManagedFieldsEntry) bool) {
	entries := obj.GetManagedFields()
	if kept := slices.DeleteFunc(slices.Clone(entries), isOld); len(kept) < len(entries) && len(kept) > 0 { // The API server ignores an empty list.
		obj.SetManagedFields(kept)
	}
}
