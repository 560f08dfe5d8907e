package decode

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
)

// textMaps are the fields whose keys and values are a user's text, whatever they look like.
var textMaps = []string{"annotations", "labels", "matchLabels", "nodeSelector", "selector", "flags", "storageClass"}

// Quantities visits each quantity in the content of a kind for which we have no type, and so can only guess
// by the names of its fields. It stops at a bad one.
func Quantities(content map[string]any, visit func(parent map[string]any, key string, value resource.Quantity)) error {
	return Strings(content, func(parent map[string]any, parentKey, key, text string) error {
		if parentKey != "requests" && parentKey != "limits" && (key != "maxGuest" || IsText(parentKey)) {
			return nil
		}
		value, err := Quantity(text)
		if err != nil {
			return fmt.Errorf("%s: %w", key, notAQuantity(text, err))
		}
		visit(parent, key, value)
		return nil
	})
}

// IsText reports whether a field of that name is a map of a user's text.
func IsText(field string) bool { return slices.Contains(textMaps, field) }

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
