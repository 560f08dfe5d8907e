package apply

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// path leads through nested maps to a field.
type path []string

func (p path) child(key string) path { return append(slices.Clip(p), key) }

func (p path) within(other path) bool {
	return len(p) >= len(other) && slices.Equal(p[:len(other)], other)
}

func (p path) String() string {
	if len(p) == 3 && p[0] == "metadata" {
		return strings.TrimSuffix(p[1], "s") + " " + p[2] // "label app" reads better than a path with dots in its key.
	}
	return strings.Join(p, ".")
}

// change sets one field, or removes it if value is nil.
type change struct {
	path  path
	value any
	// actual is what the field holds now. It is not set for metadata.
	actual any
}

type changes []change

func (cs changes) fields() []string {
	var fields []string
	for _, c := range cs {
		fields = append(fields, c.path.String())
	}
	return fields
}

// mergePatch returns a JSON merge patch that applies only to the given version of the object.
func (cs changes) mergePatch(resourceVersion string) map[string]any {
	patch := map[string]any{"metadata": map[string]any{"resourceVersion": resourceVersion}}
	for _, c := range cs {
		parent, last := patch, len(c.path)-1
		for _, key := range c.path[:last] {
			next, ok := parent[key].(map[string]any)
			if !ok {
				next = map[string]any{}
				parent[key] = next
			}
			parent = next
		}
		parent[c.path[last]] = c.value
	}
	return patch
}

// diff compares two maps at the given path. Keys that only actual has count only inside a whole path.
func diff(at path, wanted, actual map[string]any, whole []path) changes {
	keys := slices.Sorted(maps.Keys(wanted))
	for _, key := range slices.Sorted(maps.Keys(actual)) {
		if _, ok := wanted[key]; !ok {
			keys = append(keys, key)
		}
	}

	var found changes
	for _, key := range keys {
		here, want, have := at.child(key), wanted[key], actual[key]
		exact := slices.ContainsFunc(whole, here.within)
		wantMap, wantIsMap := want.(map[string]any)
		haveMap, haveIsMap := have.(map[string]any)

		switch {
		case haveIsMap && (wantIsMap || want == nil && !exact):
			found = append(found, diff(here, wantMap, haveMap, whole)...)
		case exact && !reflect.DeepEqual(want, have), !exact && !covers(have, want):
			found = append(found, change{path: here, value: want, actual: have})
		}
	}
	return found
}

// covers reports whether actual holds everything in wanted, and differs only by additional map keys.
func covers(actual, wanted any) bool {
	switch wanted := wanted.(type) {
	case nil:
		return true
	case map[string]any:
		actual, ok := actual.(map[string]any)
		for key, value := range wanted {
			ok = ok && covers(actual[key], value)
		}
		return ok
	case []any:
		actual, _ := actual.([]any)
		return slices.EqualFunc(actual, wanted, covers)
	default:
		return actual == wanted
	}
}

// diffKeys compares labels or annotations. A key that is both wanted and unwanted is wanted.
func diffKeys(at path, wanted, actual map[string]string, unwanted []string) changes {
	var found changes
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		if value, ok := actual[key]; !ok || value != wanted[key] {
			found = append(found, change{path: at.child(key), value: wanted[key]})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(actual)) {
		if _, ok := wanted[key]; !ok && slices.Contains(unwanted, key) {
			found = append(found, change{path: at.child(key)})
		}
	}
	return found
}
