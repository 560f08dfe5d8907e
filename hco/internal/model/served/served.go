// Package served holds a spec against the schema of the CRD that the cluster serves, which knows more fields than our types do, or fewer.
package served

import (
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
)

// Schema is that of the spec in one version of a CRD. The zero value admits everything.
type Schema struct {
	// OpenAPI is nil after NamesOnly.
	OpenAPI *spec.Schema
	names   *names
}

// SchemaOf returns the zero value if the schema cannot be read.
func SchemaOf(crd *unstructured.Unstructured, version string) Schema {
	listed, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	versions, _ := listed.([]any)
	for _, item := range versions {
		v, _ := item.(map[string]any)
		if v["name"] != version {
			continue
		}
		content, _, _ := unstructured.NestedFieldNoCopy(v, "schema", "openAPIV3Schema", "properties", "spec")
		encoded, _ := json.Marshal(content) // It came as JSON.
		var schema *spec.Schema
		if json.Unmarshal(encoded, &schema) == nil && schema != nil {
			excuseDefaulted(schema)
			return Schema{schema, namesIn(schema)}
		}
	}
	return Schema{}
}

// NamesOnly returns a schema that knows which fields there are, and no more. It is small enough to keep.
func (s Schema) NamesOnly() Schema { return Schema{names: s.names} }

// Violations says where the values of a spec break the schema, apart from its CEL rules.
func (s Schema) Violations(content any) (violations []string) {
	if s.OpenAPI == nil {
		return nil
	}
	for _, err := range validate.NewSchemaValidator(s.OpenAPI, nil, "spec", strfmt.Default).Validate(content).Errors {
		violations = append(violations, strings.Replace(err.Error(), " in body ", " ", 1))
	}
	slices.Sort(violations)
	return violations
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
