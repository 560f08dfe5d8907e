package decode

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Mismatches names each part of a value in JSON form that a Go type cannot hold. A null passes, and so does
// a field that the type lacks.
func Mismatches(t reflect.Type, value any, path *field.Path) (problems field.ErrorList) {
	if t == nil || value == nil {
		return nil
	}
	if t.Kind() == reflect.Pointer {
		return Mismatches(t.Elem(), value, path)
	}
	if wanted, fits := fit(t, value); !fits {
		return field.ErrorList{field.TypeInvalid(path, field.OmitValueType{}, "must be "+wanted)}
	}
	switch value := value.(type) {
	case []any:
		for i := 0; i < len(value) && t.Kind() == reflect.Slice; i++ {
			problems = append(problems, Mismatches(t.Elem(), value[i], path.Index(i))...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if t.Kind() == reflect.Struct || t.Kind() == reflect.Map {
				problems = append(problems, Mismatches(typeAt(t, key), value[key], path.Child(key))...)
			}
		}
	}
	return problems
}

// fit says what a type holds, and whether the value is that. It does not look inside a list or an object.
func fit(t reflect.Type, value any) (wanted string, fits bool) {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[resource.Quantity]():
		_, err := Quantity(fmt.Sprint(value))
		return "a quantity, such as 500m or 2Gi", err == nil
	case reflect.PointerTo(t).Implements(reflect.TypeFor[interface{ UnmarshalJSON([]byte) error }]()):
		return "", true // Its form in JSON is its own business.
	case kind == reflect.Bool:
		return "true or false, without quotes", is[bool](value)
	case kind == reflect.String:
		return "a string", is[string](value)
	case kind == reflect.Int, kind == reflect.Int32, kind == reflect.Int64:
		n, whole := value.(int64)
		return fmt.Sprintf("an integer of %d bits", t.Bits()), whole && !t.OverflowInt(n)
	case kind == reflect.Float64:
		return "a number", is[int64](value) || is[float64](value)
	case kind == reflect.Slice:
		return "a list", is[[]any](value)
	case kind == reflect.Struct, kind == reflect.Map:
		return "an object", is[map[string]any](value)
	default:
		return "", true
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}
