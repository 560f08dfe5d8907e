// Package decode turns stored content into Go types, and fails where Kubernetes' own decoder would hang.
package decode

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/runtime"
)

// hugeExponent passes the schema of a quantity. Parsing 1e-999999999 then computes a billion digits.
var hugeExponent = regexp.MustCompile(`[eE][+-]?0*[1-9][0-9]{2,}\s*$`)

// Into fills a typed value from its JSON form.
func Into(content map[string]any, typed any) error {
	if err := Quantities(content, func(map[string]any, string, resource.Quantity) {}); err != nil {
		return err
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(content, typed)
}

// Quantity parses a user's quantity.
func Quantity(text string) (resource.Quantity, error) {
	if hugeExponent.MatchString(text) {
		return resource.Quantity{}, errors.New("its exponent has more than two digits")
	}
	return resource.ParseQuantity(text)
}

// Quantities visits each quantity in the content of one of our kinds, or of a component. It stops at a bad one.
func Quantities(content map[string]any, visit func(parent map[string]any, key string, value resource.Quantity)) error {
	return Strings(content, func(parent map[string]any, parentKey, key, text string) error {
		if parentKey != "requests" && parentKey != "limits" && key != "maxGuest" {
			return nil
		}
		value, err := Quantity(text)
		if err != nil {
			return fmt.Errorf("%s: %q is not a quantity: %w", key, text, err)
		}
		visit(parent, key, value)
		return nil
	})
}

// Strings visits each field that holds text, in a fixed order, until visit fails.
func Strings(content map[string]any, visit func(parent map[string]any, parentKey, key, text string) error) error {
	var walk func(name string, value any) error
	walk = func(name string, value any) (err error) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				if err = walk(name, item); err != nil {
					return err
				}
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if text, isText := value[key].(string); isText {
					err = visit(value, name, key, text)
				} else {
					err = walk(key, value[key])
				}
				if err != nil {
					return err
				}
			}
		}
		return nil
	}
	return walk("", content)
}
