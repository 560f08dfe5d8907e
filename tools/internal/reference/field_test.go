package reference

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestRows(t *testing.T) {
	for _, tt := range []struct{ name, schema, want string }{
		{
			"a field is named as the user writes it", `{properties: {vmCount: {type: integer, minimum: 1, default: 5, description: "VMCount is a\n  number."}}}`,
			"| `vmCount` | integer | `5` | `vmCount` is a number. At least 1. |\n",
		},
		{
			"the parent's default wins", `{default: {a: {b: "2"}}, properties: {a: {type: object, default: {b: "1"}, properties: {b: {type: string, default: "0"}}}}}`,
			"| `a` | object |  |  |\n| `a.b` | string | `2` |  |\n",
		},
		{
			"a list shows its items' fields",
			`{properties: {a: {type: array, items: {type: object, required: [b], properties: {b: {type: string, enum: [c, d], description: "c | d."}}}}}}`,
			"| `a` | list of object |  |  |\n| `a[].b` | string |  | c \\| d. Required. One of `c`, `d`. |\n",
		},
		{
			"a type of Kubernetes is only named", `{properties: {a: {type: object, properties: {matchExpressions: {type: array}}}}}`,
			"| `a` | label selector |  |  |\n",
		},
		{
			"a map", `{properties: {a: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}}}`,
			"| `a` | map of quantity |  |  |\n",
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var spec schema
			require.NoError(t, yaml.UnmarshalStrict([]byte(tt.schema), &spec))
			assert.Equal(t, tt.want, rows(fieldsOf("", spec, nil)))
		})
	}
}
