package served

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// names are those that one value may hold. Nil admits any.
type names struct {
	fields map[string]*names
	// each is for the items of a list, or the values of a map.
	each *names
	// isOpen admits other keys than those of fields.
	isOpen bool
}

func namesIn(schema *spec.Schema) *names {
	if schema == nil {
		return nil
	}
	isOpen, _ := schema.Extensions.GetBool("x-kubernetes-preserve-unknown-fields")
	switch {
	case schema.Items != nil:
		return &names{each: namesIn(schema.Items.Schema), isOpen: true}
	case schema.AdditionalProperties != nil:
		return &names{each: namesIn(schema.AdditionalProperties.Schema), isOpen: true}
	case !schema.Type.Contains("object"):
		return nil
	}
	n := &names{fields: make(map[string]*names, len(schema.Properties)), isOpen: isOpen}
	for name, property := range schema.Properties {
		n.fields[name] = namesIn(&property)
	}
	return n
}

// Has reports whether the schema admits a field, by its path under the spec.
func (s Schema) Has(path []string) bool {
	content := map[string]any{}
	_ = unstructured.SetNestedField(content, nil, path...) // Nothing is in its way.
	return len(s.Prune(content)) == 0
}

// Unknown is a field that the schema lacks.
type Unknown struct {
	// Path starts with "spec".
	Path  string
	Value any

	key      string
	siblings map[string]*names
}

// Suggestion is [Suggestion] among the fields that the schema has in its place.
func (u Unknown) Suggestion() string { return Suggestion(u.key, slices.Collect(maps.Keys(u.siblings))) }

// Prune removes from a spec the fields that the schema lacks, and returns them. The API server would refuse the whole write for one.
func (s Schema) Prune(content map[string]any) []Unknown {
	return s.names.prune(field.NewPath("spec"), content)
}

func (n *names) prune(path *field.Path, value any) (pruned []Unknown) {
	if n == nil {
		return nil
	}
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			pruned = append(pruned, n.each.prune(path.Index(i), item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			switch child, known := n.fields[key]; {
			case known:
				pruned = append(pruned, child.prune(path.Child(key), value[key])...)
			case n.isOpen:
				pruned = append(pruned, n.each.prune(path.Child(key), value[key])...)
			default:
				pruned = append(pruned, Unknown{path.Child(key).String(), value[key], key, n.fields})
				delete(value, key)
			}
		}
	}
	return pruned
}
