package peeroperator

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterrolebindings,resourceNames=kubevirt-migration-manager-rolebinding;vm-file-restore-manager-rolebinding,verbs=get

// homebound are the operators, besides virt-operator, that look for their resource only in their own namespace.
// The names are those of their own manifests. Upstream's HCO puts both beside itself, which is the default here too.
var homebound = []Operator{
	{Name: "kubevirt-migration-operator", Binding: "kubevirt-migration-manager-rolebinding", kind: "MigController"},
	{Name: "vm-file-restore-operator", Binding: "vm-file-restore-manager-rolebinding", kind: "FileRestoreOperator"},
}

// HomeScopes tell when a result of [Home] may have changed.
func HomeScopes() (scopes []cache.Scope) {
	for _, o := range homebound {
		scopes = append(scopes, cache.Scope{Kind: kube.Deployment, Name: o.Name, Keep: cache.Nothing})
	}
	return scopes
}

// Home returns the one namespace in which the operator of a kind looks for its resource. It is "" if there is no such
// operator, or if there seem to be several and none is in the stack's namespace.
func Home(ctx context.Context, reader client.Reader, kind, stackNamespace string) (string, error) {
	i := slices.IndexFunc(homebound, func(o Operator) bool { return o.kind == kind })
	if i < 0 {
		return "", nil
	}
	found, err := homebound[i].Find(ctx, reader, "")
	for _, deployment := range found.Deployments {
		if deployment.Namespace == stackNamespace || len(found.Deployments) == 1 {
			return deployment.Namespace, nil
		}
	}
	return "", err
}
