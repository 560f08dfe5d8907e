package installer

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// resource is a stored CDI resource. Its schema admits values that Go cannot decode, such as the
// quantity "1e1.5". So each is decoded by itself, and a bad one troubles no other.
type resource struct {
	*cdiv1.CDI
	primary *pass.Primary
}

func newResource(stored *unstructured.Unstructured) resource {
	cdi, primary := pass.Decode[cdiv1.CDI](kinds.CDI, stored)
	return resource{cdi, primary}
}

func (r *reconciler) listResources(ctx context.Context) (all []resource, _ error) {
	stored, err := kube.Collect(kube.EachWhole(ctx, r.Cache, kinds.CDI))
	for _, cdi := range stored {
		all = append(all, newResource(cdi))
	}
	return all, err
}

func (cdi resource) decodes() bool { return len(cdi.primary.Undecodable) == 0 }

func (cdi resource) isIncumbent() bool { return slices.Contains(cdi.Finalizers, cdiv1.Finalizer) }

// elect returns the name of the CDI resource that is in force, or "". The finalizer marks the incumbent,
// since creation times are too coarse to keep a newcomer from taking its place.
func elect(all []resource) string {
	candidates := slices.DeleteFunc(slices.Clone(all), func(cdi resource) bool { return !cdi.isIncumbent() })
	if len(candidates) == 0 {
		candidates = slices.DeleteFunc(slices.Clone(all), func(cdi resource) bool { return kube.Deleting(cdi) || !cdi.decodes() })
	}
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b resource) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}).Name
}
