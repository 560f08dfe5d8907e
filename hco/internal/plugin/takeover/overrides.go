package takeover

import (
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
)

// writeOverrides first gives upstream's CRD that field, which must be there before Keelson's operator starts.
// It is checked in each round, since upstream drops the field whenever it writes the spec.
func (t *Takeover) writeOverrides(s state) plan.Step {
	wanted := overridesOf(t.outcome.after)
	if wanted == nil || overridesOf(s.HyperConverged) != nil || reflect.DeepEqual(wanted, overridesOf(t.outcome.before)) {
		return plan.Step{}
	}
	write := plan.Edit(s.HyperConverged, func(hc *unstructured.Unstructured) {
		_ = unstructured.SetNestedField(hc.Object, wanted, overridesPath...) // The spec is an object.
	})
	return plan.FirstUnfinished("Keep KubeVirt's settings in spec.overrides", plan.Step{Writes: plan.Edit(s.CRD, admitOverrides)}, plan.Step{Writes: write})
}

func admitOverrides(crd *apiextensionsv1.CustomResourceDefinition) {
	for _, version := range crd.Spec.Versions {
		fields := version.Schema.OpenAPIV3Schema.Properties["spec"].Properties
		if _, has := fields[component.OverridesField]; !has && fields != nil {
			fields[component.OverridesField] = apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
		}
	}
}

// overridesOf is nil if there are none, or no HyperConverged.
func overridesOf(hc *unstructured.Unstructured) any {
	if hc == nil {
		return nil
	}
	return valueAt(hc.Object, overridesPath)
}
