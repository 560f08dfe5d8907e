// Package peeroperator finds the Deployments of other projects' operators, which run wherever their own manifests put them.
//
// A tenant can give a Deployment any name, label and readiness. So the search keeps to the namespaces that are vouched for
// by something which only an administrator or the operator itself can write, if there are any.
package peeroperator

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/peers"
)

// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=list;watch
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterrolebindings,resourceNames=kubevirt-operator;cdi-operator,verbs=get;list;watch

// Operator says how one is known.
type Operator struct {
	Name string
	// Binding names the ClusterRoleBinding that its manifest has. OLM makes one of another name.
	Binding string
	// selector is nil if the Name is enough.
	selector client.ListOption
	// kind is that of the component which it serves.
	kind string
}

// stubRole is the ClusterRole of the CDI stub. That of the real CDI has another name.
const stubRole = "cdi-operator"

var virtOperatorLabel = client.MatchingLabels{"kubevirt.io": "virt-operator"}

// The operators.
var (
	KubeVirt = operatorOf(peers.KubeVirt, virtOperatorLabel)
	// CDI is the real one. Its Deployment and its binding have the same names as the stub's.
	CDI           = operatorOf(peers.CDI, nil)
	NetworkAddons = operatorOf(peers.NetworkAddons, nil)
)

func operatorOf(p *peers.Peer, selector client.ListOption) Operator {
	return Operator{Name: p.Deployment, Binding: p.Binding, selector: selector, kind: p.Serves.Kind}
}

// KubeVirtScopes hold all that the search for virt-operator reads, but for the KubeVirt resources.
var KubeVirtScopes = []cache.Scope{
	{Kind: kube.Deployment, Labels: labels.FormatLabels(virtOperatorLabel), Keep: cache.Whole},
	{Kind: kube.ClusterRoleBinding, Name: KubeVirt.Binding, Keep: cache.Whole},
}

// Found is the result of a search.
type Found struct {
	Deployments []appsv1.Deployment
	// Proven is false if nothing vouches for any namespace, so that they may be anyone's.
	Proven bool
}

// Find looks in the given namespace, which it believes, or in all if that is "".
func (o Operator) Find(ctx context.Context, reader client.Reader, namespace string) (Found, error) {
	selector := o.selector
	if selector == nil {
		selector = client.MatchingFields{"metadata.name": o.Name}
	}
	var list appsv1.DeploymentList
	if err := reader.List(ctx, &list, selector, client.InNamespace(namespace)); err != nil {
		return Found{}, fmt.Errorf("look for %s: %w", o.Name, err)
	}
	isStub := func(d appsv1.Deployment) bool { return d.Spec.Template.Labels[ownership.NameLabel] == CDI.Name }
	candidates := slices.DeleteFunc(list.Items, func(d appsv1.Deployment) bool { return isStub(d) || kube.Deleting(&d) })
	if namespace != "" || len(candidates) == 0 {
		return Found{Deployments: candidates, Proven: namespace != ""}, nil
	}
	homes, err := o.homes(ctx, reader)
	if err != nil {
		return Found{}, fmt.Errorf("look for %s: %w", o.Name, err)
	}
	if len(homes) > 0 {
		candidates = slices.DeleteFunc(candidates, func(d appsv1.Deployment) bool { return !slices.Contains(homes, d.Namespace) })
	}
	return Found{Deployments: candidates, Proven: len(homes) > 0}, nil
}

// RunsIn reports whether the operator is proven to have a Deployment in the namespace.
func (o Operator) RunsIn(ctx context.Context, reader client.Reader, namespace string) (bool, error) {
	found, err := o.Find(ctx, reader, "")
	return found.Proven && slices.ContainsFunc(found.Deployments, func(d appsv1.Deployment) bool { return d.Namespace == namespace }), err
}

// homes returns the namespaces that have the operator's rights, or a resource on which it has reported.
// What the reader may not read vouches for none.
func (o Operator) homes(ctx context.Context, reader client.Reader) (homes []string, _ error) {
	var binding rbacv1.ClusterRoleBinding
	_, err := kube.Get(ctx, reader, kube.ClusterRoleBinding, client.ObjectKey{Name: o.Binding}, &binding)
	if err != nil && !apierrors.IsForbidden(err) {
		return nil, err
	}
	served := component.Named(o.kind)
	resources := served.APIKind().EmptyList()
	err = reader.List(ctx, resources)
	if err != nil && !apierrors.IsForbidden(err) && !kube.IsAbsent(err) {
		return nil, err
	}
	for _, resource := range resources.Items {
		// A KubeVirt in another namespace may get a condition that says it is ignored, but never Available.
		report := served.Report(&resource)
		switch {
		case report.IsKeelsons() || conditions.Find(report.Conditions, conditions.Available).Type == "":
		case served.Namespaced:
			homes = append(homes, resource.GetNamespace())
		case binding.RoleRef.Name == stubRole: // The real CDI is at work, so the stub's binding is a leftover, and says nothing of it.
			return nil, nil
		}
	}
	for _, subject := range binding.Subjects {
		if subject.Kind == rbacv1.ServiceAccountKind {
			homes = append(homes, subject.Namespace)
		}
	}
	return homes, nil
}

// Serves returns the kind of its component.
func (o Operator) Serves() string { return o.kind }

// AmbiguousError lists the namespaces that each have a virt-operator. Anyone may put its label
// on a Deployment of their own, so picking one could hand KubeVirt's resource to a tenant.
type AmbiguousError []string

func (e AmbiguousError) Error() string {
	return fmt.Sprintf("there is a virt-operator in several namespaces (%s): give hco-operator --kubevirt-namespace",
		conditions.Summarize(e))
}

// VirtOperator finds the one that counts, since it serves a KubeVirt resource only in its own namespace. A namespace that is given
// is believed, with or without a Deployment. With "", it looks in all, and the result is empty if there is none.
func VirtOperator(ctx context.Context, live client.Reader, namespace string) (settings.VirtOperator, error) {
	search, err := KubeVirt.Find(ctx, live, namespace)
	if err != nil {
		return settings.VirtOperator{}, err
	}
	found := settings.VirtOperator{Namespace: namespace}
	var namespaces []string
	for _, deployment := range search.Deployments {
		found = settings.VirtOperator{
			Namespace: deployment.Namespace, Version: versionOf(deployment),
			Image: deployment.Spec.Template.Spec.Containers[0].Image, PriorityClass: deployment.Spec.Template.Spec.PriorityClassName,
		}
		namespaces = append(namespaces, deployment.Namespace)
	}
	namespaces = slices.Compact(namespaces)
	if len(namespaces) > 1 {
		return settings.VirtOperator{}, AmbiguousError(namespaces)
	}
	return found, nil
}

// versionOf prefers the variable that virt-operator itself goes by to the tag of its image.
func versionOf(deployment appsv1.Deployment) string {
	container := deployment.Spec.Template.Spec.Containers[0] // The API server admits no Deployment without one.
	for _, variable := range container.Env {
		if variable.Name == "KUBEVIRT_VERSION" && variable.Value != "" {
			return variable.Value
		}
	}
	return peers.ImageTag(container.Image)
}
