package takeover

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	rbacapply "k8s.io/client-go/applyconfigurations/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// cdiKind is that of the owner which release 0.2.0 gave to the backup and the extras.
const cdiKind = "CDI"

// passingOwners are the kinds that may go while an extra is still of use. An uninstall that is called off removes the HyperConverged.
var passingOwners = []string{csvKind.Kind, certificateKind.Kind, stored.Kind.Kind}

// stackOwners returns an object's references to the HyperConverged.
func stackOwners(obj *unstructured.Unstructured) []metav1.OwnerReference {
	return slices.DeleteFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind != stored.Kind.Kind })
}

func dropOwners(obj metav1.Object, kinds ...string) {
	owners := slices.DeleteFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return slices.Contains(kinds, owner.Kind) })
	if len(owners) < len(obj.GetOwnerReferences()) {
		obj.SetOwnerReferences(owners)
	}
}

// listedExtras names the candidates that are not the same in every cluster: those of upstream's status, and of the backup.
func listedExtras(s cluster.Snapshot) plan.Inventory {
	b, _ := backupIn(s) // The plan refuses one that cannot be read.
	if takenover.IsOwnedByCDI(b.secret) {
		return append(relatedObjects(s, b), b.Extras...)
	}
	return relatedObjects(s, b)
}

func relatedObjects(s cluster.Snapshot, b backup) (related plan.Inventory) {
	if s.HyperConverged == nil {
		return nil
	}
	for _, ref := range stored.Decode(cmp.Or(b.HyperConverged, s.HyperConverged)).Status.RelatedObjects {
		related = append(related, plan.Identity(kube.KindOf(ref.GroupVersionKind()), ref.Namespace, ref.Name))
	}
	return related.Where(mayBeExtra)
}

// unkeptExtras returns what is to go in an uninstall and at no other time, and is not marked so yet.
func (s state) unkeptExtras() plan.Inventory {
	// Upstream also lists what it only edits, such as the console's configuration.
	made := relatedObjects(s.Snapshot, s.backup).In(s.Snapshot).Where(func(obj *unstructured.Unstructured) bool {
		return obj.GetLabels()[ownership.ManagedByLabel] == component.Owner.Operator
	})
	extras := append(knownExtras(s.Namespace), made...).In(s.Snapshot).Where(func(obj *unstructured.Unstructured) bool {
		// Once upstream is gone and its extras are marked, an object of such a name that has no owner is a user's.
		isUpstreams := s.hasUpstream() || !s.backup.Installed || len(stackOwners(obj)) > 0
		return isUpstreams && !takenover.IsKept(obj) && !isKeelsons(obj) && !hasLastingOwner(obj) && !s.leftovers.Has(obj)
	})
	if !takenover.IsOwnedByCDI(s.backup.secret) {
		return extras
	}
	return append(extras, s.backup.Extras.In(s.Snapshot).Where(func(obj *unstructured.Unstructured) bool { return takenover.IsOwnedByCDI(obj) })...)
}

// mayBeExtra rules out what Keelson manages, and the kinds whose deletion would take something else along.
func mayBeExtra(obj *unstructured.Unstructured) bool {
	kind := obj.GetKind()
	return !slices.Contains([]string{"Namespace", "PersistentVolumeClaim", kube.CRD.Kind, component.PriorityClass.Kind.Kind}, kind) &&
		!slices.ContainsFunc(component.All, func(c component.Component) bool { return c.Kind == kind })
}

// hasLastingOwner reports whether an object belongs to something that the takeover leaves in place, and that outlasts a slip.
func hasLastingOwner(obj *unstructured.Unstructured) bool {
	return slices.ContainsFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return !slices.Contains(passingOwners, owner.Kind) })
}

// keepExtras readies all that the backup lists for an uninstall to delete, and for nothing else to.
func (s state) keepExtras() plan.Step {
	step := plan.Step{What: "Keep until an uninstall what Keelson does not manage", Details: plan.Names(s.extras)}
	if len(s.extras) == 0 && !takenover.IsOwnedByCDI(s.backup.secret) {
		return step
	}
	step.Writes = []plan.Write{allowDeletion(s.Namespace, s.backup.Extras)}
	for _, extra := range s.extras {
		step.Writes = append(step.Writes, plan.Edit(extra, func(obj *unstructured.Unstructured) {
			obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{takenover.KeptAnnotation: "true"}))
			dropOwners(obj, passingOwners...)
			dropOwners(obj, cdiKind)
		})...)
	}
	// The backup comes last, since its owner is what says that there is work left.
	step.Writes = append(step.Writes, plan.Edit(s.backup.secret, func(secret *corev1.Secret) { dropOwners(secret, cdiKind) })...)
	return step
}

// allowDeletion lets hco-operator delete the extras. Its own role cannot name them, since they differ from cluster to cluster.
func allowDeletion(namespace string, extras plan.Inventory) plan.Write {
	return plan.Write{What: "apply the ClusterRole " + takenover.Name + " and its binding", Send: func(ctx context.Context, c client.Client) error {
		role := rbacapply.ClusterRole(takenover.Name)
		for _, obj := range extras {
			mapping, err := c.RESTMapper().RESTMapping(obj.GroupVersionKind().GroupKind())
			if kube.IsAbsent(err) {
				continue
			}
			if err != nil {
				return err
			}
			role.WithRules(rbacapply.PolicyRule().WithAPIGroups(mapping.Resource.Group).WithResources(mapping.Resource.Resource).
				WithResourceNames(obj.GetName()).WithVerbs("get", "delete"))
		}
		binding := rbacapply.ClusterRoleBinding(takenover.Name).
			WithRoleRef(rbacapply.RoleRef().WithAPIGroup(rbacv1.GroupName).WithKind(clusterRoleKind.Kind).WithName(takenover.Name)).
			WithSubjects(rbacapply.Subject().WithKind(rbacv1.ServiceAccountKind).WithNamespace(namespace).WithName(cluster.HCO))
		return errors.Join(c.Apply(ctx, role, client.ForceOwnership), c.Apply(ctx, binding, client.ForceOwnership))
	}}
}
