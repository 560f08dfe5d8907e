// Package decode turns stored content into Go types, and fails where Kubernetes' own decoder would hang.
package decode

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Into fills a typed value from its JSON form.
func Into(content map[string]any, typed any) error {
	if err := checkQuantities(reflect.TypeOf(typed), content); err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(content, typed)
}

// Resource fills a typed object with all that can be decoded of a stored one, since a schema admits values that Go
// cannot hold. It returns the fields of the spec that it had to leave unset. Those of the status are left unset
// in silence, for its operator to write anew.
func Resource[T any](stored *unstructured.Unstructured) (typed *T, undecodable field.ErrorList) {
	if typed = new(T); Into(stored.Object, typed) == nil {
		return typed, nil
	}
	content := maps.Clone(stored.Object)
	content["status"], _ = decodableFields[T](content, "status")
	content["spec"], undecodable = decodableFields[T](content, "spec")
	if typed = new(T); Into(content, typed) != nil {
		undecodable = append(undecodable, field.Invalid(field.NewPath("metadata"), field.OmitValueType{}, "it cannot be decoded"))
	}
	return typed, undecodable
}

// decodableFields returns a copy of one part of a T's content, without the fields that are at fault.
func decodableFields[T any](content map[string]any, part string) (fields map[string]any, problems field.ErrorList) {
	fields, _ = content[part].(map[string]any)
	fields = maps.Clone(fields)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if err := Into(map[string]any{part: map[string]any{name: fields[name]}}, new(T)); err != nil {
			problems = append(problems, field.Invalid(field.NewPath(part, name), field.OmitValueType{}, err.Error()))
			delete(fields, name)
		}
	}
	return fields, problems
}
