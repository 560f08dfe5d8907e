package operand

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings;clusterroles,verbs=get;list;watch;create;patch;delete

// The operator can grant only what it holds itself.
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims/status,verbs=get;list;watch
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots;volumesnapshots/status,verbs=get;list;watch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources;dataimportcrons,verbs=get;list;watch;create;update;patch;delete
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes/source,verbs=create

// goldenAccess lets everyone see and clone the golden images, and offers a role for those who maintain them.
var goldenAccess = Operand{
	Owns:   []*Kind{RoleBinding, Role, ClusterRole},
	app:    dataSourcesApp,
	reads:  func(Input) []Ref { return []Ref{viewBindingRef} },
	decide: planGoldenAccess,
}

var (
	viewRoleRef    = Role.Ref(sspv1.GoldenImagesNamespace, "os-images.kubevirt.io:view")
	viewBindingRef = RoleBinding.Ref(viewRoleRef.Namespace, viewRoleRef.Name)
	editRoleRef    = ClusterRole.Ref("", "os-images.kubevirt.io:edit")
)

func planGoldenAccess(_ Input, observed Observed) Plan {
	read := []string{"get", "list", "watch"}
	write := []string{"create", "delete", "get", "list", "patch", "update", "watch"}
	clone := allowOn(DataVolume, "source", []string{"create"})

	view := &rbacv1.Role{ObjectMeta: viewRoleRef.meta(), Rules: []rbacv1.PolicyRule{
		allow(PVC, read), allowOn(PVC, "status", read),
		allow(VolumeSnapshot, read), allowOn(VolumeSnapshot, "status", read),
		allow(DataVolume, read), allow(DataSource, read), allow(DataImportCron, read),
		allow(Namespace, read), clone,
	}}
	edit := &rbacv1.ClusterRole{ObjectMeta: editRoleRef.meta(), Rules: []rbacv1.PolicyRule{
		allow(PVC, write), allowOn(PVC, "status", read),
		allow(DataVolume, write), allow(DataSource, write), allow(DataImportCron, write),
		clone,
	}}
	return Plan{Wants: []Want{
		{Kind: Role, Intent: apply.Intent{Object: view, Whole: []string{"rules"}}},
		wantViewBinding(observed),
		{Kind: ClusterRole, Intent: apply.Intent{Object: edit, Whole: []string{"rules", "aggregationRule"}}},
	}}
}

func wantViewBinding(observed Observed) Want {
	binding := &rbacv1.RoleBinding{
		ObjectMeta: viewBindingRef.meta(),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: Role.Name, Name: viewRoleRef.Name},
		Subjects: []rbacv1.Subject{
			{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:authenticated"},
			{APIGroup: rbacv1.GroupName, Kind: rbacv1.GroupKind, Name: "system:serviceaccounts"},
		},
	}
	want := Want{Kind: RoleBinding, Intent: apply.Intent{Object: binding, Whole: []string{"subjects"}}}

	live, exists := observed[viewBindingRef].(*rbacv1.RoleBinding)
	if exists && Owner.Recognizes(live) && live.RoleRef != binding.RoleRef {
		want.Replaces = []client.Object{live} // A roleRef is immutable.
	}
	return want
}

func allow(kind *Kind, verbs []string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{kind.Version.Group}, Resources: []string{kind.Plural}, Verbs: verbs}
}

func allowOn(kind *Kind, subresource string, verbs []string) rbacv1.PolicyRule {
	rule := allow(kind, verbs)
	rule.Resources = []string{kind.Plural + "/" + subresource}
	return rule
}
