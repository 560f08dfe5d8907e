package operand

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/ownership"
)

// Ref names an object.
type Ref struct {
	Kind            *Kind
	Namespace, Name string
}

// Key returns the object's namespace and name.
func (r Ref) Key() client.ObjectKey { return client.ObjectKey{Namespace: r.Namespace, Name: r.Name} }

func (r Ref) String() string { return apply.Name(r.Kind.Name, new(r.meta())) }

// Compare orders by kind, namespace and name.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Kind.Name, other.Kind.Name), cmp.Compare(r.Namespace, other.Namespace), cmp.Compare(r.Name, other.Name))
}

func (r Ref) meta() metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: r.Namespace, Name: r.Name} }

// Observed holds the objects that were looked for and found.
type Observed map[Ref]client.Object

// Add records an object.
func (o Observed) Add(kind *Kind, obj client.Object) { o[kind.refTo(obj)] = obj }

// Ours names our objects of a kind, without users' copies of them. The order is fixed, so that messages
// do not change between passes.
func (o Observed) Ours(kind *Kind) []Ref {
	refs := slices.DeleteFunc(slices.Collect(maps.Keys(o)), func(ref Ref) bool {
		return ref.Kind != kind || !o.isOurs(ref) || ownership.IsCopy(o[ref])
	})
	slices.SortFunc(refs, Ref.Compare)
	return refs
}

func (o Observed) exists(ref Ref) bool { return o[ref] != nil }

func (o Observed) isOurs(ref Ref) bool { return o.exists(ref) && Owner.Recognizes(o[ref]) }

func (o Observed) isForeign(ref Ref) bool { return o.exists(ref) && !o.isOurs(ref) }

func (o Observed) isTerminating(ref Ref) bool {
	return o.exists(ref) && !o[ref].GetDeletionTimestamp().IsZero()
}

func (o Observed) label(ref Ref, key string) (value string, found bool) {
	if o.exists(ref) {
		value, found = o[ref].GetLabels()[key]
	}
	return value, found
}

// version is for apply.Intent.IfVersion.
func (o Observed) version(ref Ref) *string {
	if !o.exists(ref) {
		return new("")
	}
	return new(o[ref].GetResourceVersion())
}
