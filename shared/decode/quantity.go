package decode

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// MaxQuantityLength bounds the text of a quantity, since parsing takes time by the square of its length.
const MaxQuantityLength = 64

// hugeExponent passes the schema of a quantity. Parsing 1e-999999999 then computes a billion digits.
var hugeExponent = regexp.MustCompile(`[eE][+-]?0*[1-9][0-9]{2,}\s*$`)

var errHugeExponent = errors.New("its exponent has more than two digits")

// Quantity parses a user's quantity. It accepts only what it will accept again in its canonical form,
// which is the one that we write.
func Quantity(text string) (resource.Quantity, error) {
	switch {
	case len(text) > MaxQuantityLength:
		return resource.Quantity{}, fmt.Errorf("it is longer than %d characters", MaxQuantityLength)
	case hugeExponent.MatchString(text):
		return resource.Quantity{}, errHugeExponent
	}
	value, err := resource.ParseQuantity(text)
	if err != nil {
		return value, err
	}
	canonical := new(value.DeepCopy()).String()
	if hugeExponent.MatchString(canonical) {
		return resource.Quantity{}, errHugeExponent
	}
	// Past the largest suffix, the canonical form drops the zeros and puts nothing in their place.
	if again, err := resource.ParseQuantity(canonical); err != nil || again.Cmp(value.DeepCopy()) != 0 {
		return resource.Quantity{}, fmt.Errorf("it is too large, and would be written as %s", canonical)
	}
	return value, nil
}

func notAQuantity(text string, err error) error {
	return fmt.Errorf("%.*q is not a quantity: %w", MaxQuantityLength, text, err)
}

// checkQuantities parses each value that would be decoded into a quantity. Its error names the nearest key.
func checkQuantities(t reflect.Type, value any) error { return checkAt("", t, value) }

func checkAt(key string, t reflect.Type, value any) error {
	switch {
	case t == nil || value == nil:
	case t == reflect.TypeFor[resource.Quantity]():
		text := fmt.Sprint(value)
		if _, err := Quantity(strings.TrimSpace(text)); err != nil {
			return fmt.Errorf("%s: %w", key, notAQuantity(text, err))
		}
	case t.Kind() == reflect.Pointer:
		return checkAt(key, t.Elem(), value)
	case t.Kind() == reflect.Slice:
		items, _ := value.([]any)
		for _, item := range items {
			if err := checkAt(key, t.Elem(), item); err != nil {
				return inItem(item, err)
			}
		}
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct:
		object, _ := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(object)) {
			if err := checkAt(name, typeAt(t, name), object[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// inItem adds to an error the name of the list's item, if that is a template of an object.
func inItem(item any, err error) error {
	object, _ := item.(map[string]any)
	if name, _, _ := unstructured.NestedString(object, "metadata", "name"); name != "" {
		return fmt.Errorf("template %q: %w", name, err)
	}
	return err
}

// fieldTypes maps a struct type to the types of its fields, by their names in JSON.
var fieldTypes sync.Map

// typeAt returns the type of a key in a map or a struct, or nil if the struct has no such field.
func typeAt(t reflect.Type, key string) reflect.Type {
	if t.Kind() == reflect.Map {
		return t.Elem()
	}
	known, found := fieldTypes.Load(t)
	if !found {
		known, _ = fieldTypes.LoadOrStore(t, fieldsOf(t))
	}
	fields, _ := known.(map[string]reflect.Type)
	return fields[key]
}

func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for f := range t.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name != "":
			fields[name] = f.Type
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
			maps.Copy(fields, fieldsOf(f.Type))
		default:
			fields[f.Name] = f.Type
		}
	}
	return fields
}
