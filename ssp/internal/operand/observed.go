package operand

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Ref names an object.
type Ref struct {
	Kind            *Kind
	Namespace, Name string
}

// Key returns the object's namespace and name.
func (r Ref) Key() client.ObjectKey { return client.ObjectKey{Namespace: r.Namespace, Name: r.Name} }

func (r Ref) String() string { return kube.Name(r.Kind.Name(), new(r.Meta())) }

// Compare orders by kind, namespace and name.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Kind.Name(), other.Kind.Name()), cmp.Compare(r.Namespace, other.Namespace), cmp.Compare(r.Name, other.Name))
}

// Meta returns the metadata of a new object of that name.
func (r Ref) Meta() metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: r.Namespace, Name: r.Name} }

// GoldenNamespace is where the golden images live.
var GoldenNamespace = Namespace.Ref("", sspv1.GoldenImagesNamespace)

// Observed holds the objects that were looked for and found. Of those that merely bear our label,
// it holds only the ones that are proven to be ours.
type Observed map[Ref]client.Object

// Add records an object.
func (o Observed) Add(kind *Kind, obj client.Object) { o[kind.RefTo(obj)] = obj }

// Ours names our objects of a kind. The order is fixed, so that messages do not change between passes.
func (o Observed) Ours(kind *Kind) []Ref {
	refs := slices.DeleteFunc(slices.Collect(maps.Keys(o)), func(ref Ref) bool { return ref.Kind != kind || !o.IsOurs(ref) })
	slices.SortFunc(refs, Ref.Compare)
	return refs
}

// Exists reports whether the object was found.
func (o Observed) Exists(ref Ref) bool { return o[ref] != nil }

// IsOurs reports whether the object exists, and bears our marks.
func (o Observed) IsOurs(ref Ref) bool { return o.Exists(ref) && Owner.Recognizes(o[ref]) }

// IsForeign reports whether the object exists, and does not.
func (o Observed) IsForeign(ref Ref) bool { return o.Exists(ref) && !o.IsOurs(ref) }

// IsTerminating reports whether the object is being deleted.
func (o Observed) IsTerminating(ref Ref) bool {
	return o.Exists(ref) && !o[ref].GetDeletionTimestamp().IsZero()
}

// Label returns one of the object's labels.
func (o Observed) Label(ref Ref, key string) (value string, found bool) {
	if o.Exists(ref) {
		value, found = o[ref].GetLabels()[key]
	}
	return value, found
}

// Version is for apply.Intent.IfVersion.
func (o Observed) Version(ref Ref) *string {
	if !o.Exists(ref) {
		return new("")
	}
	return new(o[ref].GetResourceVersion())
}
