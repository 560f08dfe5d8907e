package validator

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
)

// The keys on a VM.
const (
	skipAnnotation     = "vm.kubevirt.io/skip-validations"
	rulesAnnotation    = "vm.kubevirt.io/validations"
	templateNameKey    = "vm.kubevirt.io/template"
	namespaceKey       = "vm.kubevirt.io/template.namespace"
	legacyNamespaceKey = "vm.kubevirt.io/template-namespace"
)

// Keys returns all the labels and annotations that bear on where a VM's rules come from.
func Keys() []string {
	return []string{rulesAnnotation, skipAnnotation, templateNameKey, namespaceKey, legacyNamespaceKey}
}

// source is where a VM's rules come from. At most one field is set, and none if it has no rules.
type source struct {
	inline   string
	template types.NamespacedName
}

func (s source) String() string {
	if s.template.Name != "" {
		return fmt.Sprintf("the template %q", s.template)
	}
	return "the annotation " + rulesAnnotation
}

func sourceOf(vm metav1.Object) source {
	annotations := vm.GetAnnotations()
	if _, skip := annotations[skipAnnotation]; skip {
		return source{}
	}
	if inline := annotations[rulesAnnotation]; inline != "" {
		return source{inline: inline}
	}
	return source{template: cmp.Or(templateIn(vm.GetLabels()), templateIn(annotations))}
}

// templateIn returns nothing unless the keys hold both a namespace and a name that a template can have.
func templateIn(keys map[string]string) types.NamespacedName {
	namespace, name := cmp.Or(keys[namespaceKey], keys[legacyNamespaceKey]), keys[templateNameKey]
	badName := name == "" || len(name) > validation.DNS1123SubdomainMaxLength || len(rest.IsValidPathSegmentName(name)) > 0
	if badName || len(validation.IsDNS1123Label(namespace)) > 0 {
		return types.NamespacedName{}
	}
	return types.NamespacedName{Namespace: namespace, Name: name}
}
