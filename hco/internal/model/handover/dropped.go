package handover

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"keelson.dev/hco/internal/model/component"
)

// dropped names what a spec says and the wanted one lacks, or says otherwise. A field or an item that the wanted one adds is no loss.
// The schema, which may be nil, tells the API server's defaults, and those are nobody's settings.
func dropped(path string, have, want any, schema *spec.Schema) (lost []string) {
	if want == nil && schema != nil && schema.Default != nil {
		want = schema.Default
	}
	switch have := have.(type) {
	case nil:
	case map[string]any:
		wanted, isWanted := want.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(have)) {
			if !isBlank(path, key, have[key]) {
				lost = append(lost, dropped(join(path, key), have[key], wanted[key], fieldOf(schema, key))...)
			}
		}
		if len(have) == 0 && !isWanted { // It is a switch, such as "macvtap: {}".
			lost = []string{path}
		}
	case []any:
		wanted, _ := want.([]any)
		// An empty list says "none". That of the gates is only a placeholder in KubeVirt's own sample.
		if len(have) == 0 && len(wanted) > 0 && !strings.HasSuffix(path, "featureGates") {
			lost = []string{path}
		}
		for i, item := range have {
			holdsItem := func(other any) bool { return holds(other, item, itemOf(schema)) }
			if !slices.ContainsFunc(wanted, holdsItem) {
				lost = append(lost, fmt.Sprintf("%s[%v]", path, nameOfItem(i, item)))
			}
		}
	default:
		if !isSame(have, want) {
			lost = []string{path}
		}
	}
	return lost
}

// holds reports whether an item of the wanted list stands for one of the user's. A field that is added to a toleration
// or a selector narrows it, so only an item with metadata, such as a template, stays the same one when it gains a field.
func holds(wanted, item any, schema *spec.Schema) bool {
	wanted, item = withoutImplied(wanted), withoutImplied(item)
	if len(dropped("", item, wanted, schema)) > 0 {
		return false
	}
	fields, _ := item.(map[string]any)
	return fields["metadata"] != nil || len(dropped("", wanted, item, schema)) == 0
}

// withoutImplied leaves out the fields of an item that mean the same when absent, though no schema says so.
func withoutImplied(item any) any {
	fields, isObject := item.(map[string]any)
	if !isObject {
		return item
	}
	fields = maps.Clone(fields)
	maps.DeleteFunc(fields, func(key string, value any) bool { return value == "" || key == "operator" && value == "Equal" })
	return fields
}

// isBlank reports whether a field is only what an operator's Go type leaves behind when it writes the resource back.
func isBlank(path, key string, value any) bool {
	object, isObject := value.(map[string]any)
	return isObject && len(object) == 0 && component.IsMeaninglessIfEmpty(path[strings.LastIndex(path, ".")+1:], key)
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func fieldOf(schema *spec.Schema, key string) *spec.Schema {
	if schema == nil {
		return nil
	}
	if field, known := schema.Properties[key]; known {
		return &field
	}
	if schema.AdditionalProperties != nil {
		return schema.AdditionalProperties.Schema
	}
	return nil
}

func itemOf(schema *spec.Schema) *spec.Schema {
	if schema == nil || schema.Items == nil {
		return nil
	}
	return schema.Items.Schema
}

var plainWord = regexp.MustCompile(`^[A-Za-z][\w-]{0,39}$`)

// nameOfItem quotes a word, such as a feature gate. Any other value may hold a secret, and is named by its place.
func nameOfItem(i int, item any) any {
	if text, _ := item.(string); plainWord.MatchString(text) {
		return text
	}
	return i
}

// isSame allows for the spellings of a number, a duration and a quantity, since the rendered spec has only one of each.
func isSame(a, b any) bool {
	if a == nil || b == nil {
		return a == b
	}
	first, second := fmt.Sprint(a), fmt.Sprint(b)
	if reflect.DeepEqual(a, b) || first == second {
		return true
	}
	firstDuration, errFirst := time.ParseDuration(first)
	secondDuration, errSecond := time.ParseDuration(second)
	if errFirst == nil && errSecond == nil {
		return firstDuration == secondDuration
	}
	if !plainQuantity.MatchString(first) || !plainQuantity.MatchString(second) {
		return false
	}
	return new(resource.MustParse(first)).Equal(resource.MustParse(second))
}

// plainQuantity has no exponent, of which a large one would keep the parser busy for ever.
var plainQuantity = regexp.MustCompile(`^\d{1,18}(\.\d{1,9})?(m|k|[MGTP]|[KMGTP]i)?$`)
