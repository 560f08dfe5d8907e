package override

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

// Gates holds the paths at which a spec lists its feature gates. Either is nil if the spec has no such list.
type Gates struct{ Enabled, Disabled []string }

// states maps the name of a gate to true, false or [hcov1.Unset].
type states map[string]any

// take removes the gates from a fragment. A list, as the component's own docs show it, names gates to add to that list.
func (g Gates) take(fragment Fragment) (states, error) {
	found := states{}
	for _, path := range g.paths() {
		isEnabled := slices.Equal(path, g.Enabled)
		value, _, _ := unstructured.NestedFieldNoCopy(fragment, path...)
		if value == nil || value == hcov1.Unset && !isEnabled {
			continue
		}
		named, err := statesIn(value, isEnabled)
		if err != nil {
			return nil, fmt.Errorf("%s %w", strings.Join(path, "."), err)
		}
		for _, gate := range slices.Sorted(maps.Keys(named)) {
			if state, repeated := found[gate]; repeated && state != named[gate] {
				return nil, fmt.Errorf("the gate %s is both enabled and disabled", gate)
			}
		}
		maps.Copy(found, named)
		unstructured.RemoveNestedField(fragment, path...)
	}
	return found, nil
}

func statesIn(value any, isEnabled bool) (states, error) {
	found := states{}
	if list, isList := value.([]any); isList {
		for _, item := range list {
			gate, isName := item.(string)
			if !isName {
				return nil, fmt.Errorf("has %v, which is not the name of a gate", item)
			}
			found[gate] = isEnabled
		}
		return found, nil
	}
	named, isObject := value.(map[string]any)
	if !isEnabled {
		return nil, fmt.Errorf("must be a list of names, or %s", hcov1.Unset)
	}
	if !isObject {
		return nil, fmt.Errorf("must name each gate, with true, false or %s", hcov1.Unset)
	}
	for _, gate := range slices.Sorted(maps.Keys(named)) {
		switch state := named[gate]; state {
		case nil:
		case true, false, hcov1.Unset:
			found[gate] = state
		default:
			return nil, fmt.Errorf("has %s: %v, which must be true, false or %s, without quotes", gate, state, hcov1.Unset)
		}
	}
	return found, nil
}

func (g Gates) set(spec map[string]any, wanted states) {
	if len(wanted) == 0 {
		return
	}
	for _, path := range g.paths() {
		isEnabled := slices.Equal(path, g.Enabled)
		list := listAt(spec, path)
		for _, gate := range slices.Sorted(maps.Keys(wanted)) {
			if wanted[gate] != isEnabled {
				list = slices.DeleteFunc(list, func(listed string) bool { return listed == gate })
			} else if !slices.Contains(list, gate) {
				list = append(list, gate)
			}
		}
		setList(spec, path, list)
	}
}

// between removes the gates from both specs, and returns the fragment for their difference.
func (g Gates) between(from, to map[string]any) Fragment {
	before, after := g.statesOf(from), g.statesOf(to)
	g.remove(from)
	g.remove(to)

	fragment := Fragment{}
	for gate, state := range before {
		switch {
		case after[gate] != nil:
		case state == true:
			fragment.Add(At(append(slices.Clip(g.Enabled), gate), hcov1.Unset))
		default: // What HCO disables by itself follows the component's version, so no list of names would last.
			fragment.Add(At(g.Disabled, hcov1.Unset))
		}
	}
	for gate, state := range after {
		if state == false || before[gate] != true {
			fragment.Add(At(append(slices.Clip(g.Enabled), gate), state))
		}
	}
	return fragment
}

func (g Gates) statesOf(spec map[string]any) states {
	found := states{}
	for _, gate := range listAt(spec, g.Disabled) {
		found[gate] = false
	}
	for _, gate := range listAt(spec, g.Enabled) {
		found[gate] = true
	}
	return found
}

// Listed returns the gates that a spec names.
func (g Gates) Listed(spec map[string]any) (enabled, disabled []string) {
	return listAt(spec, g.Enabled), listAt(spec, g.Disabled)
}

// SetListed replaces both lists, in a spec that has room for both. An empty one is left out.
func (g Gates) SetListed(spec map[string]any, enabled, disabled []string) {
	setList(spec, g.Enabled, enabled)
	setList(spec, g.Disabled, disabled)
}

// Sort gives the lists of a spec one form. Their order means nothing, and an empty one is the same as none.
func (g Gates) Sort(spec map[string]any) {
	for _, path := range g.paths() {
		setList(spec, path, sets.List(sets.New(listAt(spec, path)...)))
	}
}

func (g Gates) remove(spec map[string]any) {
	for _, path := range g.paths() {
		unstructured.RemoveNestedField(spec, path...)
	}
}

func (g Gates) paths() [][]string {
	return slices.DeleteFunc([][]string{g.Enabled, g.Disabled}, func(path []string) bool { return path == nil })
}

func listAt(spec map[string]any, path []string) []string {
	list, _, _ := unstructured.NestedStringSlice(spec, path...) // What is no list of names has no gates.
	return list
}

func setList(spec map[string]any, path, list []string) {
	if len(list) == 0 {
		unstructured.RemoveNestedField(spec, path...)
		return
	}
	_ = unstructured.SetNestedStringSlice(spec, list, path...) // A parent that is no object is refused for its type.
}
