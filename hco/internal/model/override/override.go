// Package override merges a fragment of a spec over a rendered one, and finds the fragment that turns one spec into another.
// All of them are in their JSON form.
package override

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

// Fragment is a part of a spec, in which any value may be [hcov1.Unset].
type Fragment map[string]any

// Merge changes a spec as the fragment says. A second merge changes nothing more.
func Merge(spec map[string]any, fragment Fragment, gates Gates) error {
	fragment = runtime.DeepCopyJSON(fragment)
	states, err := gates.take(fragment)
	if err != nil {
		return err
	}
	merge(spec, fragment)
	gates.set(spec, states)
	return nil
}

func merge(into, fragment map[string]any) {
	for key, value := range fragment {
		object, isObject := value.(map[string]any)
		switch {
		case value == nil:
		case value == hcov1.Unset:
			delete(into, key)
		case !isObject:
			into[key] = value
		default:
			child, exists := into[key].(map[string]any)
			if !exists {
				child = map[string]any{}
			}
			merge(child, object)
			into[key] = child
		}
	}
}

// Between returns the least fragment that turns one spec into another.
func Between(from, to map[string]any, gates Gates) Fragment {
	from, to = runtime.DeepCopyJSON(from), runtime.DeepCopyJSON(to)
	states := gates.between(from, to)
	fragment := between(from, to)
	fragment.Add(states)
	return fragment
}

func between(from, to map[string]any) Fragment {
	fragment := Fragment{}
	for key := range from {
		if to[key] == nil {
			fragment[key] = hcov1.Unset
		}
	}
	for key, wanted := range to {
		had, hadObject := from[key].(map[string]any)
		object, isObject := wanted.(map[string]any)
		switch {
		case reflect.DeepEqual(from[key], wanted):
		case hadObject && isObject:
			fragment[key] = map[string]any(between(had, object))
		default:
			fragment[key] = wanted
		}
	}
	return fragment
}

// At returns the fragment that has one value, at a path.
func At(path []string, value any) Fragment {
	for _, key := range slices.Backward(path[1:]) {
		value = map[string]any{key: value}
	}
	return Fragment{path[0]: value}
}

// Add makes the fragment also say what another says.
func (f Fragment) Add(other Fragment) {
	for key, value := range other {
		own, hasObject := f[key].(map[string]any)
		if object, isObject := value.(map[string]any); hasObject && isObject {
			Fragment(own).Add(object)
		} else {
			f[key] = value
		}
	}
}

// Leaf is a value of a fragment that has no fields.
type Leaf struct {
	Path  []string
	Value any
}

func (l Leaf) String() string { return strings.Join(l.Path, ".") }

// Leaves returns all that the fragment says, in the order of the paths.
func (f Fragment) Leaves() (leaves []Leaf) {
	for _, key := range slices.Sorted(maps.Keys(f)) {
		object, _ := f[key].(map[string]any)
		if len(object) == 0 {
			leaves = append(leaves, Leaf{[]string{key}, f[key]})
		}
		for _, leaf := range Fragment(object).Leaves() {
			leaves = append(leaves, Leaf{slices.Insert(leaf.Path, 0, key), leaf.Value})
		}
	}
	return leaves
}

// Fields returns the fragment with the shape of a spec, which the lists of gates would spoil.
func (f Fragment) Fields(gates Gates) map[string]any {
	fields := runtime.DeepCopyJSON(f)
	gates.remove(fields)
	return fields
}

// Covers reports whether the fragment says anything of the value at a path.
func (f Fragment) Covers(path []string) bool {
	value, has := f[path[0]]
	if object, isObject := value.(map[string]any); isObject && len(path) > 1 {
		return Fragment(object).Covers(path[1:])
	}
	return has
}
