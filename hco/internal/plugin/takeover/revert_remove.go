package takeover

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func (r reversal) removeKeelson() plan.Step {
	ssp := component.Named("SSP").APIKind()
	hadSSP := len(r.backup.Components.OfKind(ssp)) > 0
	doomed := slices.DeleteFunc(slices.Clone(r.Owned.Objects), func(obj client.Object) bool { return !isKeelsonsAlone(obj, hadSSP) })

	made := r.manifests.Except(func(obj *unstructured.Unstructured) bool { return plan.Is(obj, kube.CRD) || r.backup.Objects.Has(obj) }).In(r.Snapshot)
	var releases []plan.Write
	if !hadSSP {
		for _, obj := range plan.Inventory(r.Owned.Components).OfKind(ssp) {
			releases = append(releases, plan.Edit(obj, func(obj *unstructured.Unstructured) { controllerutil.RemoveFinalizer(obj, sspv1.Finalizer) })...)
			made = append(made, obj)
		}
	}
	// The SSP resource goes after its objects, since it tells where they are.
	for _, obj := range append(made.Where(isKeelsons), r.unlisted().In(r.Snapshot)...) {
		doomed = append(doomed, obj)
	}
	return plan.FirstUnfinished("", plan.Step{Writes: releases}, plan.Deletion("", doomed), r.finish(r.removeMarks()...))
}

// isKeelsonsAlone reports whether upstream has no use for an object of our operators'. Golden images, and all that serves them, stay.
func isKeelsonsAlone(obj client.Object, hadSSP bool) bool {
	switch {
	case cluster.OwnerOf(obj) == cluster.HCO:
		return !plan.Is(obj, component.PriorityClass.Kind)
	case cluster.OwnerOf(obj) != cluster.SSP:
		return false
	case hadSSP:
		// The validator's certificate, and its access to the Secret for its metrics.
		return plan.Is(obj, kube.Secret) || obj.GetName() == cluster.ValidatorName && (plan.Is(obj, kube.Role) || plan.Is(obj, kube.RoleBinding))
	}
	return cluster.KindOf(obj).Group != cdiv1.GroupVersion.Group && !plan.Is(obj, kube.Claim) && obj.GetNamespace() != sspv1.GoldenImagesNamespace
}

// removeMarks also gives the HyperConverged back what it owned. That may have been made anew since.
func (r reversal) removeMarks() (writes []plan.Write) {
	for _, namespace := range plan.Named(kube.Namespace, "", r.Namespace).In(r.Snapshot) {
		writes = plan.Edit(namespace, func(obj *unstructured.Unstructured) { monitoring.UnlabelNamespace(obj) })
	}
	for _, obj := range r.Owned.Components {
		writes = append(writes, plan.Edit(obj, unmark)...)
	}
	for _, entry := range r.backup.Extras {
		live := r.Find(entry)
		if live == nil {
			continue
		}
		writes = append(writes, plan.Edit(live, func(obj *unstructured.Unstructured) {
			unmark(obj)
			if r.HyperConverged == nil {
				return
			}
			for _, owner := range entry.GetOwnerReferences() {
				owner.UID = r.HyperConverged.GetUID()
				dropOwners(obj, owner.Kind)
				obj.SetOwnerReferences(append(obj.GetOwnerReferences(), owner))
			}
		})...)
	}
	return writes
}

// unmark removes what says that an object is Keelson's.
func unmark(obj *unstructured.Unstructured) {
	for _, marks := range []string{"labels", "annotations"} {
		all, _ := valueAt(obj.Object, []string{"metadata", marks}).(map[string]any)
		maps.DeleteFunc(all, func(key string, _ any) bool { return strings.HasPrefix(key, "keelson.dev/") })
	}
	dropOwners(obj, cdiKind)
}
