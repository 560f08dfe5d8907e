package v1beta3

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
)

const operatorName = "ssp-operator"

// Owner marks and recognizes the objects of an SSP resource, including those that the upstream operator made.
var Owner = ownership.Owner{
	Operator:       operatorName,
	FieldManager:   operatorName,
	Parent:         GroupVersion.WithKind("SSP").GroupKind(),
	UpstreamLabels: map[string]string{ownership.ManagedByLabel: operatorName},
}

// AnnotationNamespaces is where the operator records the namespaces that an SSP resource names or has named,
// separated by commas. It looks for its objects in no other.
const AnnotationNamespaces = "keelson.dev/namespaces"

// The reasons of the condition Available on a resource that the operator does not serve.
const (
	// ReasonDuplicate means that another SSP resource is served.
	ReasonDuplicate = "Duplicate"
	// ReasonNotServed means that the operator serves no resource of that namespace.
	ReasonNotServed = "NotServed"
)

// Namespaces returns those that the resource names or has named, in order. They are for ownership.Owner.Proves.
func (s *SSP) Namespaces() []string {
	names := append(strings.Split(s.Annotations[AnnotationNamespaces], ","), GoldenImagesNamespace, s.Spec.CommonTemplates.Namespace)
	for _, template := range s.Spec.CommonTemplates.DataImportCronTemplates {
		names = append(names, template.Namespace)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return len(validation.IsDNS1123Label(name)) > 0 })
}

// IsServed reports whether the conditions are those of a resource that an operator has taken on.
// A tenant can forge any metadata, but cannot write a status.
func IsServed(reported []api.Condition) bool {
	available := conditions.Find(reported, conditions.Available)
	return available.Type != "" && available.Reason != ReasonDuplicate && available.Reason != ReasonNotServed
}
