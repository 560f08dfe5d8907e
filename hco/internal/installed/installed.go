// Package installed finds the components' resources in a cluster. The operator and the plugin both go by it.
package installed

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/virtoperator"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Found is what there is of one component. A cluster can run only one, so if none is ours, someone else's may be in the way.
type Found struct {
	Ours, Foreign *unstructured.Unstructured
}

// Find asks the API server for a component of the HyperConverged. kubeVirtNamespace is "" unless a flag names it.
func Find(ctx context.Context, live client.Reader, c component.Component, hc *hcov1.HyperConverged, kubeVirtNamespace string) (Found, error) {
	// A list is slower, so it is made only if ours is not where it was last seen.
	key, usual := c.Key(hc.Namespace), c.Empty()
	if ref, listed := c.LastSeen(hc); listed {
		key = client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
	}
	if live.Get(ctx, key, usual) == nil && component.Owner.Recognizes(usual) {
		return Found{Ours: usual}, nil
	}
	all, err := kube.Collect(kube.EachWhole(ctx, live, c.APIKind()))
	if err != nil || len(all) == 0 {
		return Found{}, err
	}
	home := hc.Namespace
	if c.BesideVirtOperator {
		operator, err := virtoperator.Find(ctx, live, kubeVirtNamespace)
		if err != nil && !errors.As(err, &virtoperator.AmbiguousError{}) {
			return Found{}, err
		}
		home = operator.Namespace
	}
	return choose(c, all, hc, home), nil
}

// choose passes over what a tenant may have made: a resource that no operator serves, in a namespace that is not the stack's.
func choose(c component.Component, all []*unstructured.Unstructured, hc *hcov1.HyperConverged, home string) (found Found) {
	for _, obj := range all {
		inStack := slices.Contains([]string{"", hc.Namespace, home}, obj.GetNamespace())
		switch {
		case !inStack && !sspv1.IsServed(conditions.Of(obj)):
		case component.Owner.Recognizes(obj) && !isCopy(c, obj):
			if found.Ours == nil || client.ObjectKeyFromObject(obj) == c.Key(hc.Namespace) {
				found.Ours = obj
			}
		case found.Foreign == nil:
			found.Foreign = obj
		}
	}
	if found.Ours != nil {
		found.Foreign = nil
	}
	return found
}

// isCopy reports whether a resource of another name has our label although we never wrote to it, nor were asked to.
func isCopy(c component.Component, obj *unstructured.Unstructured) bool {
	return obj.GetName() != c.Name && obj.GetLabels()[ownership.OwnerLabel] != "" && obj.GetAnnotations()[ownership.AdoptAnnotation] != "true" &&
		!slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == component.Owner.FieldManager })
}
