package takeover

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	rbacapply "k8s.io/client-go/applyconfigurations/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/hco/internal/plugin/privatefile"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/kube"
)

// cdiKind is that of the owner which release 0.2.0 gave to the backup and the extras.
const cdiKind = "CDI"

// passingOwners are the kinds that may go while an extra is still of use. An uninstall that is called off removes the HyperConverged.
var passingOwners = []string{csvKind.Kind, certificateKind.Kind, stored.Kind.Kind}

// stackOwners returns an object's references to the HyperConverged.
func stackOwners(obj *unstructured.Unstructured) []metav1.OwnerReference {
	return slices.DeleteFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind != stored.Kind.Kind })
}

// keepExtras readies all that the backup lists for an uninstall to delete, and for nothing else to.
func (t *takeover) keepExtras(ctx context.Context) error {
	if err := t.allowDeletion(ctx, t.backup.Extras); err != nil {
		return err
	}
	err := t.extras.each(ctx, func(ctx context.Context, like *unstructured.Unstructured) error {
		return t.edit(ctx, like, func(obj *unstructured.Unstructured) error {
			obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{takenover.KeptAnnotation: "true"}))
			dropOwners(obj, passingOwners...)
			dropOwners(obj, cdiKind)
			return nil
		})
	})
	if err != nil {
		return err
	}
	// The backup comes last, since its owner is what says that there is work left.
	return t.edit(ctx, t.backupSecret(), func(obj *unstructured.Unstructured) error {
		dropOwners(obj, cdiKind)
		return nil
	})
}

// allowDeletion lets hco-operator delete the objects. Its own role cannot name them, since they differ from cluster to cluster.
func (c Cluster) allowDeletion(ctx context.Context, list objects) error {
	role := rbacapply.ClusterRole(takenover.Name)
	for _, obj := range list {
		mapping, err := c.Client.RESTMapper().RESTMapping(obj.GroupVersionKind().GroupKind())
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
		WithSubjects(rbacapply.Subject().WithKind(rbacv1.ServiceAccountKind).WithNamespace(c.Namespace).WithName(operators.HCO))
	return errors.Join(c.Client.Apply(ctx, role, client.ForceOwnership), c.Client.Apply(ctx, binding, client.ForceOwnership))
}

func dropOwners(obj *unstructured.Unstructured, kinds ...string) {
	owners := slices.DeleteFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return slices.Contains(kinds, owner.Kind) })
	if len(owners) < len(obj.GetOwnerReferences()) {
		obj.SetOwnerReferences(owners)
	}
}

// hasCopy reports whether an earlier run has written the backup to BackupFile. It refuses any other file of that name.
func (t *takeover) hasCopy() (bool, error) {
	present, err := os.ReadFile(t.BackupFile)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil && t.backup.exists() {
		text, err := t.backup.manifest()
		if err == nil && bytes.Equal(present, text) {
			return true, nil
		}
	}
	return false, steps.Refuse("%s exists, and is left as it is: name a new file", t.BackupFile)
}

func (t *takeover) writeCopy(context.Context) error {
	if written, err := t.hasCopy(); written || err != nil {
		return err
	}
	text, err := t.backup.manifest()
	if err == nil {
		err = privatefile.Write(t.BackupFile, text)
	}
	if err != nil {
		return steps.Refuse("%w", err)
	}
	return nil
}
