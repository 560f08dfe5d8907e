// Package schemas checks a HyperConverged against the schema of its version, with no cluster.
package schemas

import (
	"context"
	_ "embed" // for the CRD
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"
)

//go:embed hco.kubevirt.io_hyperconvergeds.yaml
var definition []byte

// Schema is that of one version.
type Schema struct {
	*schema.Structural
	// APIVersion has the group too.
	APIVersion string

	validator validation.SchemaValidator
	// rules are compiled when they are first needed, since that takes long.
	rules func() *cel.Validator
}

// Load returns the schema of a version, such as v1.
func Load(version string) (Schema, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(definition, &crd); err != nil {
		return Schema{}, err
	}
	stated, err := apihelpers.GetSchemaForVersion(&crd, version)
	if err != nil {
		return Schema{}, err
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(stated.OpenAPIV3Schema, &props, nil); err != nil {
		return Schema{}, err
	}
	structural, err := schema.NewStructural(&props)
	if err != nil {
		return Schema{}, err
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	rules := sync.OnceValue(func() *cel.Validator { return cel.NewValidator(structural, true, celconfig.PerCallLimit) })
	return Schema{structural, crd.Spec.Group + "/" + version, validator, rules}, err
}

// Admit takes the API server's own steps: it prunes, fills in the defaults, and validates.
func (s Schema) Admit(content map[string]any) field.ErrorList {
	_, _, unknown, err := objectmeta.GetObjectMetaWithOptions(content, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return field.ErrorList{field.Invalid(field.NewPath("metadata"), field.OmitValueType{}, err.Error())}
	}
	unknown = append(unknown, pruning.PruneWithOptions(content, s.Structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	var problems field.ErrorList
	for _, path := range unknown {
		problems = append(problems, field.Forbidden(field.NewPath(path), "unknown field"+suggestion(s.Structural, path)))
	}

	defaulting.PruneNonNullableNullsWithoutDefaults(content, s.Structural)
	defaulting.Default(content, s.Structural)
	invalid := slices.Concat(validation.ValidateCustomResource(nil, content, s.validator), listtype.ValidateListSetsAndMaps(nil, s.Structural, content))
	if len(invalid) == 0 { // The rules count on the types.
		invalid, _ = s.rules().Validate(context.Background(), nil, s.Structural, content, nil, celconfig.RuntimeCELCostBudget)
	}
	return append(problems, invalid...)
}
