package takeover

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/operator/monitoring"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/hco/internal/plugin/removal"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func (r reversal) removeKeelson(ctx context.Context) error {
	s, err := removal.Cluster(r.Cluster).Observe(ctx)
	if err != nil {
		return err
	}
	ssp := component.Named("SSP").APIKind()
	hadSSP := len(r.Components.ofKind(ssp)) > 0

	var proven, made objects
	for _, obj := range s.Owned {
		if isKeelsonsAlone(obj, hadSSP) {
			proven = append(proven, named(kube.KindOf(obj.GetObjectKind().GroupVersionKind()), obj.GetNamespace(), obj.GetName()))
		}
	}
	if !hadSSP {
		made = append(made, objects(s.Components).ofKind(ssp)...)
	}
	made = append(made, r.manifests.where(func(obj *unstructured.Unstructured) bool {
		return obj.GetKind() != kube.CRD.Kind && r.Objects.find(obj) == nil
	})...)
	err = made.ofKind(ssp).each(ctx, func(ctx context.Context, like *unstructured.Unstructured) error {
		return r.edit(ctx, like, func(obj *unstructured.Unstructured) error {
			controllerutil.RemoveFinalizer(obj, sspv1.Finalizer)
			return nil
		})
	})
	if err != nil {
		return err
	}
	if err := r.remove(ctx, made, isNotKeelsons); err != nil {
		return err
	}
	if err := r.remove(ctx, slices.Concat(proven, r.in(operatorsOwn)), func(*unstructured.Unstructured) bool { return false }); err != nil {
		return err
	}
	err = r.edit(ctx, named(kube.Namespace, "", r.Namespace), func(namespace *unstructured.Unstructured) error {
		monitoring.UnlabelNamespace(namespace)
		return nil
	})
	if err != nil {
		return err
	}
	err = slices.Concat(s.Components, r.Extras).each(ctx, func(ctx context.Context, like *unstructured.Unstructured) error {
		return r.edit(ctx, like, unmark)
	})
	if err != nil || s.HyperConverged == nil {
		return err
	}
	return r.returnExtras(ctx, s.HyperConverged)
}

// returnExtras gives the HyperConverged back what it owned. It may have been made anew since.
func (r reversal) returnExtras(ctx context.Context, hc *unstructured.Unstructured) error {
	return r.Extras.each(ctx, func(ctx context.Context, entry *unstructured.Unstructured) error {
		return r.edit(ctx, entry, func(obj *unstructured.Unstructured) error {
			for _, owner := range entry.GetOwnerReferences() {
				owner.UID = hc.GetUID()
				dropOwners(obj, owner.Kind)
				obj.SetOwnerReferences(append(obj.GetOwnerReferences(), owner))
			}
			return nil
		})
	})
}

// operatorsOwn are what Keelson's operators make for themselves, and what the takeover has made for them.
var operatorsOwn = inventory{
	{clusterRoleKind, []string{takenover.Name}},
	{clusterRoleBindingKind, []string{takenover.Name}},
	{kube.Lease, []string{operators.HCO, operators.SSP}},
	{kube.Secret, []string{admission.SecretName(operators.HCO), admission.SecretName(operators.SSP)}},
}

// isKeelsonsAlone reports whether upstream has no use for an object of our operators'. Golden images, and all that serves them, stay.
func isKeelsonsAlone(obj client.Object, hadSSP bool) bool {
	kind := obj.GetObjectKind().GroupVersionKind()
	switch {
	case obj.GetLabels()[ownership.OwnerLabel] == operators.HCO:
		return kind.Kind != component.PriorityClass.Kind.Kind
	case obj.GetLabels()[ownership.OwnerLabel] != operators.SSP:
		return false
	case hadSSP:
		// The validator's certificate, and its access to the Secret for its metrics.
		return kind.Kind == kube.Secret.Kind || obj.GetName() == removal.ValidatorName && (kind.Kind == kube.Role.Kind || kind.Kind == kube.RoleBinding.Kind)
	}
	return kind.Group != cdiv1.GroupVersion.Group && kind.Kind != "PersistentVolumeClaim" && obj.GetNamespace() != sspv1.GoldenImagesNamespace
}

// unmark removes what says that an object is Keelson's.
func unmark(obj *unstructured.Unstructured) error {
	for _, marks := range []string{"labels", "annotations"} {
		all, _ := valueAt(obj.Object, []string{"metadata", marks}).(map[string]any)
		maps.DeleteFunc(all, func(key string, _ any) bool { return strings.HasPrefix(key, "keelson.dev/") })
	}
	dropOwners(obj, cdiKind)
	return nil
}
