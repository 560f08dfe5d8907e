// Package installed finds the components' resources in a cluster. The operator and the plugin both go by it.
package installed

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Found is what there is of one component. A cluster can run only one, so if none is ours, any other is in the way.
type Found struct {
	Ours    *unstructured.Unstructured
	Foreign []*unstructured.Unstructured
	// Offered is the one of those that its user wants to hand over, if none is ours.
	Offered *unstructured.Unstructured
}

// Accessories drives the watching, applying and teardown of the components that have no status.
var Accessories = slices.Concat([]component.Accessory{component.PriorityClass}, monitoring.Accessories)

// IsStillNeeded reports whether an accessory must stay although the stack goes. virt-operator outlives an uninstall,
// and without the PriorityClass that its Deployment names, none of its pods could ever be made again.
func IsStillNeeded(ctx context.Context, reader client.Reader, a component.Accessory, kubeVirtNamespace string) (bool, error) {
	if a.Kind != component.PriorityClass.Kind {
		return false, nil
	}
	operator, err := peeroperator.VirtOperator(ctx, reader, kubeVirtNamespace)
	if errors.As(err, &peeroperator.AmbiguousError{}) {
		return true, nil
	}
	return operator.PriorityClass == a.Name, err
}

// Find is List for a caller that needs the others only if ours is missing. A list is slower than a get.
func Find(ctx context.Context, reader client.Reader, c component.Component, hc *hcov1.HyperConverged, kubeVirtNamespace string) (Found, error) {
	key, usual := c.Key(hc.Namespace), c.Empty()
	if ref, listed := c.LastSeen(hc); listed {
		key = client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
	}
	if reader.Get(ctx, key, usual) == nil && c.Claims(usual, hc) {
		return Found{Ours: usual}, nil
	}
	return List(ctx, reader, c, hc, kubeVirtNamespace)
}

// List looks through all resources of its kind for a component. kubeVirtNamespace is "" unless a flag names it.
func List(ctx context.Context, reader client.Reader, c component.Component, hc *hcov1.HyperConverged, kubeVirtNamespace string) (Found, error) {
	all, err := kube.Collect(kube.EachWhole(ctx, reader, c.APIKind()))
	if err != nil || len(all) == 0 {
		return Found{}, err
	}
	home := hc.Namespace
	mayBeTenants := func(obj *unstructured.Unstructured) bool { return obj.GetNamespace() != home && !c.IsListed(obj, hc) }
	if c.Namespaced && slices.ContainsFunc(all, mayBeTenants) {
		home, err = homeOf(ctx, reader, c, hc, kubeVirtNamespace)
		if err != nil && !errors.As(err, &peeroperator.AmbiguousError{}) && !apierrors.IsForbidden(err) {
			return Found{}, err
		}
	}
	return choose(c, all, hc, home), nil
}

func homeOf(ctx context.Context, reader client.Reader, c component.Component, hc *hcov1.HyperConverged, kubeVirtNamespace string) (string, error) {
	if c.BesideVirtOperator {
		operator, err := peeroperator.VirtOperator(ctx, reader, kubeVirtNamespace)
		return operator.Namespace, err
	}
	home, err := peeroperator.Home(ctx, reader, c.Kind, hc.Namespace)
	return cmp.Or(home, hc.Namespace), err
}

// choose passes over what a tenant may have made: a resource that no operator serves, in a namespace that is not the stack's.
// home is the namespace of the component's operator. If that is not known, any namespace may be the stack's.
func choose(c component.Component, all []*unstructured.Unstructured, hc *hcov1.HyperConverged, home string) (found Found) {
	for _, obj := range all {
		key := client.ObjectKeyFromObject(obj)
		isListed := c.IsListed(obj, hc)
		inStack := home == "" || slices.Contains([]string{"", hc.Namespace, home}, key.Namespace)
		switch {
		case !isListed && !inStack && !sspv1.IsServed(conditions.Of(obj)):
		case !c.Claims(obj, hc) || !isListed && isCopy(c, obj):
			found.Foreign = append(found.Foreign, obj)
		case found.Ours == nil || key == c.Key(hc.Namespace):
			found.Ours = obj
		}
	}
	if found.Ours == nil && !c.IsOff(hc) {
		found.Offered = chooseOffered(c, found.Foreign, hc)
	}
	return found
}

func chooseOffered(c component.Component, foreign []*unstructured.Unstructured, hc *hcov1.HyperConverged) (offered *unstructured.Unstructured) {
	for _, obj := range foreign {
		if c.IsOffered(obj, hc) && !kube.Deleting(obj) && (offered == nil || client.ObjectKeyFromObject(obj) == c.Key(hc.Namespace)) {
			offered = obj
		}
	}
	return offered
}

// isCopy reports whether a resource of another name has our label although we never wrote to it, nor were asked to.
func isCopy(c component.Component, obj *unstructured.Unstructured) bool {
	return obj.GetName() != c.Name && obj.GetLabels()[ownership.OwnerLabel] != "" && obj.GetAnnotations()[ownership.AdoptAnnotation] != "true" &&
		!slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == component.Owner.FieldManager })
}
