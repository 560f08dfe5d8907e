package installer

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/listing"
)

var cdiKind = cdiv1.GroupVersion.WithKind("CDI")

// resource is a stored CDI resource. Its schema admits values that Go cannot decode, such as the
// quantity "1e1.5". So each is decoded by itself, and a bad one troubles no other.
type resource struct {
	*cdiv1.CDI
	// undecodable, if set, says why the spec is left empty.
	undecodable error
}

func listCached(ctx context.Context, cache client.Reader) (*unstructured.UnstructuredList, error) {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(cdiv1.GroupVersion.WithKind("CDIList"))
	return list, cache.List(ctx, list)
}

// listResources takes only the names from the cache, whose copy would often lack our last status write.
// It knows every resource that is older than the one of this pass, and no newer one can be elected.
func (r *reconciler) listResources(ctx context.Context) (all []resource, err error) {
	cached, err := listCached(ctx, r.cluster.Cache)
	if err != nil {
		return nil, err
	}
	current, err := listing.Refresh(ctx, r.live, cdiKind, cached)
	for _, obj := range current {
		all = append(all, newResource(obj.Object))
	}
	return all, err
}

func newResource(content map[string]any) resource {
	part := func(name string, into any) error {
		fields, _ := content[name].(map[string]any)
		return decode.Into(fields, into)
	}
	cdi := resource{CDI: &cdiv1.CDI{}}
	_ = part("metadata", &cdi.ObjectMeta) // The API server has decoded it into the same type.
	_ = part("status", &cdi.Status)       // What is missing then differs from the next status, and is replaced.
	if cdi.undecodable = part("spec", &cdi.Spec); cdi.undecodable != nil {
		cdi.Spec = cdiv1.CDISpec{}
	}
	return cdi
}

// metadata returns a target for patches whose response need not decode.
func (cdi resource) metadata() *metav1.PartialObjectMetadata {
	obj := &metav1.PartialObjectMetadata{ObjectMeta: *cdi.ObjectMeta.DeepCopy()}
	obj.SetGroupVersionKind(cdiKind)
	return obj
}

func (cdi resource) isIncumbent() bool { return slices.Contains(cdi.Finalizers, cdiv1.Finalizer) }

// elect returns the name of the CDI resource that is in force, or "". The finalizer marks the incumbent,
// since creation times are too coarse to keep a newcomer from taking its place.
func elect(all []resource) string {
	candidates := slices.DeleteFunc(slices.Clone(all), func(cdi resource) bool { return !cdi.isIncumbent() })
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(slices.Clone(all), func(cdi resource) bool { return stub.Deleting(cdi) || cdi.undecodable != nil })
	}
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b resource) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}).Name
}
