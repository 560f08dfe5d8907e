// Package crds holds the CustomResourceDefinitions that the stub installs.
package crds

import (
	"embed"
	"fmt"
	"io/fs"
	"math"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"keelson.dev/shared/decode"
)

//go:embed *.yaml
var manifests embed.FS

const (
	// generatedExponent ends the pattern that controller-gen gives every quantity. It admits "1e1.5".
	generatedExponent = `([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+)))`
	// wholeExponent stops at 39, so that the longest quantity still has an exponent of two digits in its canonical form.
	wholeExponent = `([eE](\+|-)?[0-3]?[0-9])`

	// timestampPattern is stricter than the date-time format, which admits lower case, for one.
	timestampPattern = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`
)

// Load returns the definitions of every kind but CDI itself, sorted by name.
func Load() ([]*apiextensionsv1.CustomResourceDefinition, error) {
	files, err := fs.Glob(manifests, "*.yaml")
	if err != nil {
		return nil, err
	}
	var all []*apiextensionsv1.CustomResourceDefinition
	for _, file := range files {
		text, err := manifests.ReadFile(file)
		if err != nil {
			return nil, err
		}
		crd := &apiextensionsv1.CustomResourceDefinition{}
		if err := yaml.UnmarshalStrict(text, crd); err != nil {
			return nil, fmt.Errorf("decode %s: %w", file, err)
		}
		for _, version := range crd.Spec.Versions {
			admitOnlyDecodable(version.Schema.OpenAPIV3Schema)
		}
		all = append(all, crd)
	}
	return all, nil
}

// admitOnlyDecodable narrows a generated schema to the values that the Go types can hold. One stored
// object that does not decode fails every list of its kind, in every client. Markers cannot do this,
// because they do not reach into Kubernetes' own types.
func admitOnlyDecodable(schema *apiextensionsv1.JSONSchemaProps) {
	if strings.Contains(schema.Pattern, generatedExponent) {
		schema.Pattern = strings.Replace(schema.Pattern, generatedExponent, wholeExponent, 1)
		schema.MaxLength = new(int64(decode.MaxQuantityLength))
	}
	switch schema.Format {
	case "date-time":
		schema.Pattern = timestampPattern
	case "int32":
		if schema.Minimum == nil {
			schema.Minimum = new(float64(math.MinInt32))
		}
		if schema.Maximum == nil {
			schema.Maximum = new(float64(math.MaxInt32))
		}
	}

	for name, property := range schema.Properties {
		admitOnlyDecodable(&property)
		schema.Properties[name] = property
	}
	if items := schema.Items; items != nil && items.Schema != nil {
		admitOnlyDecodable(items.Schema)
	}
	if values := schema.AdditionalProperties; values != nil && values.Schema != nil {
		admitOnlyDecodable(values.Schema)
	}
}
