package kube

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	core = schema.GroupVersion{Version: "v1"}
	rbac = schema.GroupVersion{Group: "rbac.authorization.k8s.io", Version: "v1"}
)

// The kinds of Kubernetes that several packages name.
var (
	Namespace          = NewKind(core, "Namespace")
	Node               = NewKind(core, "Node")
	Pod                = NewKind(core, "Pod")
	Secret             = NewKind(core, "Secret")
	ConfigMap          = NewKind(core, "ConfigMap")
	Service            = NewKind(core, "Service")
	ServiceAccount     = NewKind(core, "ServiceAccount")
	Claim              = NewKind(core, "PersistentVolumeClaim")
	Role               = NewKind(rbac, "Role")
	RoleBinding        = NewKind(rbac, "RoleBinding")
	ClusterRoleBinding = NewKind(rbac, "ClusterRoleBinding")
	Deployment         = NewKind(schema.GroupVersion{Group: "apps", Version: "v1"}, "Deployment")
	VolumeSnapshot     = NewKind(schema.GroupVersion{Group: "snapshot.storage.k8s.io", Version: "v1"}, "VolumeSnapshot")
)
