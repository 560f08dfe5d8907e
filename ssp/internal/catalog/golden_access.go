package catalog

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings,resourceNames="os-images.kubevirt.io:view",verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,resourceNames="os-images.kubevirt.io:edit",verbs=get;list;watch;create;patch;delete

// The operator can grant only what it holds itself.
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims/status,verbs=get;list;watch
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots;volumesnapshots/status,verbs=get;list;watch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources;dataimportcrons,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes/source,verbs=create

// goldenAccess lets everyone see and clone the golden images, and offers a role for those who maintain them.
var goldenAccess = operand.Operand{
	Name:   "golden access",
	App:    operand.DataSourcesApp,
	Named:  func(operand.Settings) []operand.Ref { return []operand.Ref{viewRoleRef, viewBindingRef, editRoleRef} },
	Decide: planGoldenAccess,
}

var (
	viewRoleRef    = operand.Role.Ref(sspv1.GoldenImagesNamespace, "os-images.kubevirt.io:view")
	viewBindingRef = operand.RoleBinding.Ref(viewRoleRef.Namespace, viewRoleRef.Name)
	editRoleRef    = operand.ClusterRole.Ref("", "os-images.kubevirt.io:edit")
)

func planGoldenAccess(_ operand.Input, observed operand.Observed) operand.Plan {
	read := []string{"get", "list", "watch"}
	write := []string{"create", "delete", "get", "list", "patch", "update", "watch"}
	clone := allowOn(operand.DataVolume, "source", []string{"create"})

	view := &rbacv1.Role{ObjectMeta: viewRoleRef.Meta(), Rules: []rbacv1.PolicyRule{
		allow(operand.PVC, read), allowOn(operand.PVC, "status", read),
		allow(operand.VolumeSnapshot, read), allowOn(operand.VolumeSnapshot, "status", read),
		allow(operand.DataVolume, read), allow(operand.DataSource, read), allow(operand.DataImportCron, read),
		allow(operand.Namespace, read), clone,
	}}
	edit := &rbacv1.ClusterRole{ObjectMeta: editRoleRef.Meta(), Rules: []rbacv1.PolicyRule{
		allow(operand.PVC, write), allowOn(operand.PVC, "status", read),
		allow(operand.DataVolume, write), allow(operand.DataSource, write), allow(operand.DataImportCron, write),
		clone,
	}}
	return operand.Plan{Wants: []operand.Want{
		{Kind: operand.Role, Intent: apply.Intent{Object: view, Whole: []string{"rules"}}},
		wantViewBinding(observed),
		{Kind: operand.ClusterRole, Intent: apply.Intent{Object: edit, Whole: []string{"rules", "aggregationRule"}}},
	}}
}

func wantViewBinding(observed operand.Observed) operand.Want {
	return wantRoleBinding(viewBindingRef, []rbacv1.Subject{
		{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:authenticated"},
		{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:serviceaccounts"},
	}, observed)
}

// wantRoleBinding binds the Role that has the binding's own name.
func wantRoleBinding(ref operand.Ref, subjects []rbacv1.Subject, observed operand.Observed) operand.Want {
	binding := &rbacv1.RoleBinding{
		ObjectMeta: ref.Meta(),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: operand.Role.Name(), Name: ref.Name},
		Subjects:   subjects,
	}
	want := operand.Want{Kind: operand.RoleBinding, Intent: apply.Intent{Object: binding, Whole: []string{"subjects"}}}

	live, exists := observed[ref].(*rbacv1.RoleBinding)
	if exists && operand.Owner.Recognizes(live) && live.RoleRef != binding.RoleRef {
		want.Replaces = []client.Object{live} // A roleRef is immutable.
	}
	return want
}

func allow(kind *operand.Kind, verbs []string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{kind.Group}, Resources: []string{kind.Plural}, Verbs: verbs}
}

func allowOn(kind *operand.Kind, subresource string, verbs []string) rbacv1.PolicyRule {
	rule := allow(kind, verbs)
	rule.Resources = []string{kind.Plural + "/" + subresource}
	return rule
}
