package convert

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// tree is a spec in its JSON form. A path into it has its keys separated by dots.
type tree map[string]any

func (t tree) get(path string) (value any, found bool) {
	value, found, _ = unstructured.NestedFieldNoCopy(t, strings.Split(path, ".")...) // What is not an object has no fields.
	return value, found
}

// set makes the objects on the way.
func (t tree) set(path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		t[key] = value
		return
	}
	child, isObject := t[key].(map[string]any)
	if !isObject {
		child = map[string]any{}
		t[key] = child
	}
	tree(child).set(rest, value)
}

// take removes a value, and the objects that this leaves empty.
func (t tree) take(path string) (value any, found bool) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		value, found = t[key]
		delete(t, key)
		return value, found
	}
	child, _ := t[key].(map[string]any)
	if value, found = tree(child).take(rest); found && len(child) == 0 {
		delete(t, key)
	}
	return value, found
}

// takeBool returns nil if the value is not set.
func (t tree) takeBool(path string) *bool {
	value, _ := t.take(path)
	if b, isBool := value.(bool); isBool {
		return &b
	}
	return nil
}

func (t tree) setBool(path string, value *bool) {
	if value != nil {
		t.set(path, *value)
	}
}

// move leaves what the other tree already has in an object that arrives.
func (t tree) move(path string, to tree, toPath string) {
	if value, found := t.take(path); found {
		arriving := tree{}
		arriving.set(toPath, value)
		to.fillFrom(arriving)
	}
}

// fillFrom adds what t lacks.
func (t tree) fillFrom(other tree) {
	for key, value := range other {
		own, hasObject := t[key].(map[string]any)
		if object, isObject := value.(map[string]any); hasObject && isObject {
			tree(own).fillFrom(object)
		} else if t[key] == nil {
			t[key] = value
		}
	}
}
