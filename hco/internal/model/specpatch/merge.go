package specpatch

import (
	"maps"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var unescape = strings.NewReplacer("~1", "/", "~0", "~")

// forgetRemoved deletes from the unpatched document the keys that the patch removes or moves away,
// so that restoreOmitted does not bring them back.
func forgetRemoved(unpatched map[string]any, patch jsonpatch.Patch) {
	for _, operation := range patch {
		var pointer string
		switch operation.Kind() {
		case "remove":
			pointer, _ = operation.Path()
		case "move":
			pointer, _ = operation.From()
		default:
			continue
		}
		keys := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
		for i, key := range keys {
			keys[i] = unescape.Replace(key)
		}
		unstructured.RemoveNestedField(unpatched, keys...)
	}
}

// restoreOmitted gives each patched object the keys that it had before and now lacks. People set a whole
// object to add one key, because upstream keeps the others. Lists are left as the patch made them.
func restoreOmitted(patched, unpatched map[string]any) {
	for key, before := range unpatched {
		after, present := patched[key]
		if !present {
			patched[key] = before
		} else if object, isObject := after.(map[string]any); isObject {
			objectBefore, _ := before.(map[string]any)
			restoreOmitted(object, objectBefore)
		}
	}
}

// dropNulls deletes the keys whose value is null, as the API server would.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, child any) bool { return child == nil })
		for _, child := range value {
			dropNulls(child)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}
