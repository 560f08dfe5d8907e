package helmhook

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/stored"
)

// gitopsAnnotation marks a HyperConverged that the chart renders as an ordinary object.
//
// A change of the value gitops gives the HyperConverged a new writer. While the old one still owned its fields, a field
// that was taken out of the values would stay, and Helm would refuse to change one.
const gitopsAnnotation = "keelson.dev/gitops"

// DropOwnership forgets what the hook owns in a HyperConverged that the chart now renders. No field changes.
// It is for the operator to call, since such a release runs no hook.
func DropOwnership(hc metav1.Object) {
	if hc.GetAnnotations()[gitopsAnnotation] != "" {
		stored.DropManagers(hc, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == fieldManager })
	}
}

// takeBack is the reverse: it removes the annotation, and forgets what the annotation's writer owns.
func takeBack(hc *unstructured.Unstructured) {
	unstructured.RemoveNestedField(hc.Object, "metadata", "annotations", gitopsAnnotation)
	stored.DropManagers(hc, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.FieldsV1 != nil && strings.Contains(entry.FieldsV1.GetRawString(), `"f:`+gitopsAnnotation+`"`)
	})
}
