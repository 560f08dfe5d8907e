package chart

import (
	"encoding/json"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
)

// withSpecs adds to the values' schema a definition of the spec for each version of the CRD, named after that version.
func withSpecs(valuesSchema []byte, crd *apiextensionsv1.CustomResourceDefinition) ([]byte, error) {
	var schema map[string]any
	if err := json.Unmarshal(valuesSchema, &schema); err != nil {
		return nil, err
	}
	for _, version := range crd.Spec.Versions {
		spec := fieldNames(version.Schema.OpenAPIV3Schema.Properties["spec"])
		if err := unstructured.SetNestedMap(schema, spec, "definitions", version.Name); err != nil {
			return nil, err
		}
	}
	return json.Marshal(schema)
}

// fieldNames returns a JSON schema that refuses unknown fields, and nothing else. The API server checks the values,
// but a client-side apply lets it drop a misspelt field in silence.
func fieldNames(props apiextensionsv1.JSONSchemaProps) map[string]any {
	switch {
	case props.Items != nil && props.Items.Schema != nil:
		return map[string]any{"items": fieldNames(*props.Items.Schema)}
	case props.AdditionalProperties != nil && props.AdditionalProperties.Schema != nil:
		return map[string]any{"additionalProperties": fieldNames(*props.AdditionalProperties.Schema)}
	case len(props.Properties) > 0:
		fields := map[string]any{}
		for name, field := range props.Properties {
			fields[name] = fieldNames(field)
		}
		return map[string]any{"properties": fields, "additionalProperties": ptr.Deref(props.XPreserveUnknownFields, false)}
	}
	return map[string]any{}
}
