package reference

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

type schema = apiextensionsv1.JSONSchemaProps

// field is one row, in Markdown.
type field struct {
	path, kind, byDefault, meaning string
	children                       []field
}

// foreignTypes are documented by their own projects. Each is known by one of its fields.
var foreignTypes = []struct{ field, name string }{
	{"matchExpressions", "label selector"},
	{"podAntiAffinity", "pod affinity"},
	{"tolerationSeconds", "toleration"},
	{"claims", "requests and limits"},
	{"finalizers", "name, namespace, labels and annotations"},
	{"sourceRef", "DataVolume spec"},
}

// fieldsOf lists an object's fields. A default of the object's parent wins over the object's own, as it does in the API server.
func fieldsOf(prefix string, object schema, inherited json.RawMessage) (fields []field) {
	var defaults map[string]json.RawMessage
	_ = json.Unmarshal(defaultOf(object, inherited), &defaults) // With no default, there is nothing to decode.
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		if _, embedded := object.Properties["apiVersion"]; embedded && name != "metadata" && name != "spec" {
			continue // The rest of a template for another object is accepted, and ignored.
		}
		property := object.Properties[name]
		f := field{path: prefix + name, kind: kindOf(property), meaning: meaningOf(name, property, slices.Contains(object.Required, name))}
		switch inner, step := elementOf(property); {
		case foreignName(inner) != "":
		case step != "":
			f.children = fieldsOf(f.path+step+".", inner, nil)
		default:
			f.children = fieldsOf(f.path+".", inner, defaults[name])
		}
		if value := defaultOf(property, defaults[name]); value != nil && (len(f.children) == 0 || property.Type == "array") {
			f.byDefault = code(value)
		}
		fields = append(fields, f)
	}
	return fields
}

func defaultOf(s schema, inherited json.RawMessage) json.RawMessage {
	if inherited == nil && s.Default != nil {
		return s.Default.Raw
	}
	return inherited
}

// elementOf returns what a list or a map holds, and how a path steps into it.
func elementOf(s schema) (element schema, step string) {
	switch {
	case s.Items != nil:
		return *s.Items.Schema, "[]"
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return *s.AdditionalProperties.Schema, ".NAME"
	}
	return s, ""
}

func foreignName(s schema) string {
	for _, foreign := range foreignTypes {
		if _, has := s.Properties[foreign.field]; has {
			return foreign.name
		}
	}
	return ""
}

func kindOf(s schema) string {
	switch element, _ := elementOf(s); {
	case s.Items != nil:
		return "list of " + kindOf(element)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return "map of " + kindOf(element)
	case s.XIntOrString:
		return "quantity"
	case foreignName(s) != "":
		return foreignName(s)
	}
	return s.Type
}

func meaningOf(name string, s schema, required bool) string {
	text := strings.Join(strings.Fields(s.Description), " ")
	// A Go comment starts with the Go name, which a user never writes.
	if first, rest, _ := strings.Cut(text, " "); strings.EqualFold(first, name) {
		text = "`" + name + "` " + rest
	}
	sentences := []string{strings.ReplaceAll(text, "<", `\<`)}
	if required {
		sentences = append(sentences, "Required.")
	}
	if len(s.Enum) > 0 {
		var values []string
		for _, value := range s.Enum {
			values = append(values, code(value.Raw))
		}
		sentences = append(sentences, "One of "+strings.Join(values, ", ")+".")
	}
	if s.Minimum != nil {
		sentences = append(sentences, fmt.Sprintf("At least %v.", *s.Minimum))
	}
	if s.Maximum != nil {
		sentences = append(sentences, fmt.Sprintf("At most %v.", *s.Maximum))
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

func code(value []byte) string {
	if text := strings.Trim(string(value), `"`); text != "" {
		return "`" + text + "`"
	}
	return "`\"\"`"
}
