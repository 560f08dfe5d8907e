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
// cannot hold. It returns the fields of the spec that it had to leave unset. A status that cannot be decoded
// is left empty, for its operator to write anew.
func Resource[T any](stored *unstructured.Unstructured) (typed *T, undecodable field.ErrorList) {
	if typed = new(T); Into(stored.Object, typed) == nil {
		return typed, nil
	}
	content := maps.Clone(stored.Object)
	if Into(map[string]any{"status": content["status"]}, new(T)) != nil {
		delete(content, "status")
	}
	spec, _ := content["spec"].(map[string]any)
	spec = maps.Clone(spec)
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		if err := Into(map[string]any{"spec": map[string]any{name: spec[name]}}, new(T)); err != nil {
			undecodable = append(undecodable, field.Invalid(field.NewPath("spec", name), field.OmitValueType{}, err.Error()))
			delete(spec, name)
		}
	}
	content["spec"], typed = spec, new(T)
	if err := Into(content, typed); err != nil {
		undecodable = append(undecodable, field.Invalid(field.NewPath("metadata"), field.OmitValueType{}, err.Error()))
	}
	return typed, undecodable
}
