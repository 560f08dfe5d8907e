package convert

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/api/v1beta1"
)

// V1Only is what only v1 can say. Its JSON form is upstream's, with one more key at the end.
type V1Only struct {
	DeployNetworkResourcesInjector *bool             `json:"deployNetworkResourcesInjector,omitempty"`
	MediatedDevicesEnabled         *bool             `json:"mdevConfigEnable,omitempty"`
	PersistentReservationEnabled   *bool             `json:"persistentReservationEnabled,omitempty"`
	MultiArchEnabled               *bool             `json:"multiArchEnabled,omitempty"`
	FeatureGates                   []v1.FeatureGate  `json:"featureGates,omitzero"`
	Observability                  *v1.Observability `json:"observability,omitempty"`
	// HighBurst says that the retired tuning policy was written in v1, and so belongs there.
	HighBurst bool `json:"highBurst,omitempty"`
}

const (
	injectorField      = "deployment.deployNetworkResourcesInjector"
	observabilityField = "observability"
)

// V1OnlyOf returns what a HyperConverged in v1beta1 holds for v1, and whether it has ever been in that version.
func V1OnlyOf(hc metav1.Object) (kept V1Only, found bool) {
	kept, err := readAnnotation[V1Only](hc, v1beta1.AnnotationV1OnlyFields)
	return kept, err == nil && hc.GetAnnotations()[v1beta1.AnnotationV1OnlyFields] != ""
}

// takeV1Only removes from a spec in v1 what v1beta1 has no field for.
func takeV1Only(from tree) V1Only {
	var lists struct {
		FeatureGates  []v1.FeatureGate  `json:"featureGates"`
		Observability *v1.Observability `json:"observability"`
	}
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(from, &lists) // The schema admits nothing that these types cannot hold.
	policy, _ := from.get(tuningPolicy.v1)
	own := V1Only{
		DeployNetworkResourcesInjector: from.takeBool(injectorField),
		FeatureGates:                   withStates(lists.FeatureGates),
		Observability:                  lists.Observability,
		HighBurst:                      policy == highBurst,
	}
	for _, s := range switches {
		*s.in(&own) = from.takeBool(s.field)
	}
	return own
}

// restore leaves the gates, and the fields that stand for gates, to gatesToV1.
func (kept V1Only) restore(to tree) {
	to.setBool(injectorField, kept.DeployNetworkResourcesInjector)
	if kept.Observability != nil {
		to[observabilityField], _ = runtime.DefaultUnstructuredConverter.ToUnstructured(kept.Observability) // API types always encode.
	}
}

// readAnnotation returns the zero value if there is none, or if it cannot be read.
func readAnnotation[T any](obj metav1.Object, name string) (T, error) {
	var value, zero T
	text, found := obj.GetAnnotations()[name]
	if !found {
		return zero, nil
	}
	if err := utiljson.Unmarshal([]byte(text), &value); err != nil {
		return zero, err
	}
	return value, nil
}

// takeAnnotation leaves one that cannot be read where it is, for its author to mend.
func takeAnnotation[T any](obj *unstructured.Unstructured, name string) T {
	value, err := readAnnotation[T](obj, name)
	if err == nil {
		removeAnnotation(obj, name)
	}
	return value
}

// putAnnotation writes none for a value that is empty.
func putAnnotation(obj *unstructured.Unstructured, name string, value any) {
	text, _ := json.Marshal(value) // It came from JSON.
	if string(text) != "{}" && string(text) != "null" {
		_ = unstructured.SetNestedField(obj.Object, string(text), "metadata", "annotations", name) // It fails only on metadata that no server admits.
	}
}

func removeAnnotation(obj *unstructured.Unstructured, name string) {
	annotations := obj.GetAnnotations()
	if _, found := annotations[name]; !found {
		return
	}
	if delete(annotations, name); len(annotations) == 0 {
		annotations = nil
	}
	obj.SetAnnotations(annotations)
}
