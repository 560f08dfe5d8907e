package specpatch

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// Violations says where a spec breaks the schema of one version of a CRD, apart from its CEL rules.
// A schema that cannot be read admits everything.
func Violations(content map[string]any, crd *unstructured.Unstructured, version string) (violations []string) {
	schema := SpecSchema(crd, version)
	if schema == nil {
		return nil
	}
	for _, err := range validate.NewSchemaValidator(schema, nil, "spec", strfmt.Default).Validate(content).Errors {
		violations = append(violations, strings.Replace(err.Error(), " in body ", " ", 1))
	}
	slices.Sort(violations)
	return violations
}

// SpecSchema returns the schema of the spec in one version of a CRD, or nil if it cannot be read.
func SpecSchema(crd *unstructured.Unstructured, version string) (schema *spec.Schema) {
	listed, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	versions, _ := listed.([]any)
	for _, item := range versions {
		if v, _ := item.(map[string]any); v["name"] == version {
			content, _, _ := unstructured.NestedFieldNoCopy(v, "schema", "openAPIV3Schema", "properties", "spec")
			if encoded, err := json.Marshal(content); err != nil || json.Unmarshal(encoded, &schema) != nil || schema == nil {
				return nil
			}
			excuseDefaulted(schema)
		}
	}
	return schema
}

// excuseDefaulted stops a schema from requiring the fields that the API server fills in before it validates.
func excuseDefaulted(schema *spec.Schema) {
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return schema.Properties[name].Default != nil })
	for name, property := range schema.Properties {
		excuseDefaulted(&property)
		schema.Properties[name] = property
	}
	if schema.Items != nil && schema.Items.Schema != nil {
		excuseDefaulted(schema.Items.Schema)
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
		excuseDefaulted(schema.AdditionalProperties.Schema)
	}
}
