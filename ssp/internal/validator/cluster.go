package validator

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"

	"keelson.dev/ssp/internal/templates"
)

const pageSize = 250

var (
	templateResource = schema.GroupVersionResource{Group: "template.openshift.io", Version: "v1", Resource: "templates"}
	machineResource  = schema.GroupVersionResource{Group: "kubevirt.io", Version: "v1", Resource: "virtualmachines"}
)

// cluster reads metadata, with no cache and no discovery. So a kind that is not served
// is simply not found, until the moment that it is.
type cluster struct {
	client metadata.Interface
	turns  *turns
}

// rulesFrom returns the text of the rules. A template that does not exist has none.
func (c cluster) rulesFrom(ctx context.Context, s source) (string, error) {
	if s.template.Name == "" {
		return s.inline, nil
	}
	template, err := c.client.Resource(templateResource).Namespace(s.template.Namespace).Get(ctx, s.template.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("read the template %q: %w", s.template, err)
	}
	return template.Annotations[templates.AnnotationRules], nil
}

// dependents names the first VMs whose rules come from the template, up to the limit.
func (c cluster) dependents(ctx context.Context, template types.NamespacedName, limit int) (names []string, err error) {
	options := metav1.ListOptions{Limit: pageSize}
	for {
		page, err := c.client.Resource(machineResource).List(ctx, options)
		if apierrors.IsNotFound(err) {
			return nil, nil
		}
		if err != nil {
			return nil, fmt.Errorf("list the VirtualMachines: %w", err)
		}
		for _, vm := range page.Items {
			if vm.DeletionTimestamp != nil || sourceOf(&vm).template != template {
				continue
			}
			names = append(names, vm.Namespace+"/"+vm.Name)
			if len(names) == limit {
				return names, nil
			}
		}
		if options.Continue = page.Continue; options.Continue == "" {
			return names, nil
		}
	}
}
