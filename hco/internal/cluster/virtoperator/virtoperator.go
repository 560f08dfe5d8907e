// Package virtoperator finds KubeVirt's operator, which serves a KubeVirt resource only in its own namespace.
package virtoperator

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/conditions"
)

// AmbiguousError lists the namespaces that each have a virt-operator. Anyone may put its label
// on a Deployment of their own, so picking one could hand KubeVirt's resource to a tenant.
type AmbiguousError []string

func (e AmbiguousError) Error() string {
	return fmt.Sprintf("there is a virt-operator in several namespaces (%s): give hco-operator --kubevirt-namespace",
		conditions.Summarize(e))
}

// Find looks in the given namespace, or in all if that is "". A namespace that is given is believed,
// with or without a Deployment. Otherwise the result is empty if there is none.
func Find(ctx context.Context, live client.Reader, namespace string) (settings.VirtOperator, error) {
	search, err := peeroperator.KubeVirt.Find(ctx, live, namespace)
	if err != nil {
		return settings.VirtOperator{}, err
	}
	found := settings.VirtOperator{Namespace: namespace}
	var namespaces []string
	for _, deployment := range search.Deployments {
		found = settings.VirtOperator{
			Namespace: deployment.Namespace, Version: versionOf(deployment), PriorityClass: deployment.Spec.Template.Spec.PriorityClassName,
		}
		namespaces = append(namespaces, deployment.Namespace)
	}
	if namespaces = slices.Compact(namespaces); len(namespaces) > 1 {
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
	return component.ImageTag(container.Image)
}
