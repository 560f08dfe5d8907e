package manifest

import (
	"context"
	_ "embed" // for the schema
	"fmt"
	"maps"
	"slices"
	"strings"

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

// admit takes the API server's own steps: it prunes, fills in the defaults, and validates.
func admit(content map[string]any) field.ErrorList {
	structural, validator, err := loadSchema()
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	_, _, unknown, err := objectmeta.GetObjectMetaWithOptions(content, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return field.ErrorList{field.Invalid(field.NewPath("metadata"), field.OmitValueType{}, err.Error())}
	}
	unknown = append(unknown, pruning.PruneWithOptions(content, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	var problems field.ErrorList
	for _, path := range unknown {
		problems = append(problems, field.Forbidden(field.NewPath(path), "unknown field"+suggestion(structural, path)))
	}

	defaulting.PruneNonNullableNullsWithoutDefaults(content, structural)
	defaulting.Default(content, structural)
	invalid := slices.Concat(validation.ValidateCustomResource(nil, content, validator), listtype.ValidateListSetsAndMaps(nil, structural, content))
	if len(invalid) == 0 { // The rules count on the types.
		invalid, _ = cel.NewValidator(structural, true, celconfig.PerCallLimit).
			Validate(context.Background(), nil, structural, content, nil, celconfig.RuntimeCELCostBudget)
	}
	return append(problems, invalid...)
}

func loadSchema() (*schema.Structural, validation.SchemaValidator, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(definition, &crd); err != nil {
		return nil, nil, err
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil); err != nil {
		return nil, nil, err
	}
	structural, err := schema.NewStructural(&props)
	if err != nil {
		return nil, nil, err
	}
	validator, _, err := validation.NewSchemaValidator(&props)
	return structural, validator, err
}

// suggestion names the known field that is nearest to the last one of a path, if any is near.
func suggestion(s *schema.Structural, path string) string {
	names := strings.Split(path, ".")
	for _, name := range names[:len(names)-1] {
		name, _, _ = strings.Cut(name, "[")
		next := s.Properties[name]
		s = &next
		if s.Items != nil {
			s = s.Items
		}
	}
	misspelt := strings.ToLower(names[len(names)-1])
	best, limit := "", len(misspelt)/4+2
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if d := editDistance(misspelt, strings.ToLower(name)); d < limit {
			best, limit = fmt.Sprintf("; did you mean %s?", name), d
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
