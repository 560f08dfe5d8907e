// Package specpatch applies a user's JSON patch to a component's spec, within limits.
package specpatch

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"keelson.dev/shared/decode"
)

// A patch is a user's input, and a few copy operations can double a document again and again.
const (
	maxPatchBytes      = 64 << 10
	maxPatchOperations = 256
	maxCopiedBytes     = 256 << 10
)

// Operations counts the operations in a patch. A patch that cannot be read has none.
func Operations(text string) int {
	patch, _ := decodePatch(text)
	return len(patch)
}

// Apply returns spec in its JSON form, with the patch applied. The patch may add below the fields in
// alwaysPatchable although spec lacks them. A key goes only if the patch removes it, moves it or sets it to null.
func Apply(spec any, text string, alwaysPatchable []string) (map[string]any, error) {
	patch, err := decodePatch(text)
	if err != nil {
		return nil, err
	}
	content, err := asStored(spec)
	if err != nil || len(patch) == 0 || content == nil {
		return content, err
	}

	for _, name := range alwaysPatchable {
		if content[name] == nil {
			content[name] = map[string]any{}
		}
	}
	unpatched := map[string]any{"spec": content}
	document, err := json.Marshal(unpatched)
	if err != nil {
		return nil, err
	}
	if document, err = applyTo(document, patch); err != nil {
		return nil, err
	}
	var patched map[string]any
	if err := utiljson.Unmarshal(document, &patched); err != nil {
		return nil, err
	}
	forgetRemoved(unpatched, patch)
	restoreOmitted(patched, unpatched)
	if content, err = asStored(patched["spec"]); err != nil {
		return nil, err
	}
	return content, Normalize(content)
}

// applyTo turns a panic into an error, because the library panics on some "test" operations against null.
func applyTo(document []byte, patch jsonpatch.Patch) (patched []byte, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the patch cannot be applied: check its null values")
		}
	}()
	return patch.ApplyWithOptions(document, &jsonpatch.ApplyOptions{SupportNegativeIndices: true, AccumulatedCopySizeLimit: maxCopiedBytes})
}

// Normalize gives a spec the form in which a component's operator writes it back: no nulls, and one spelling of each quantity and duration.
func Normalize(content map[string]any) error {
	dropNulls(content)
	// KubeVirt takes a number for this quantity, which our own type holds as text.
	bandwidth := []string{"configuration", "migrations", "bandwidthPerMigration"}
	if bytes, isNumber, _ := unstructured.NestedInt64(content, bandwidth...); isNumber {
		_ = unstructured.SetNestedField(content, resource.NewQuantity(bytes, resource.DecimalSI).String(), bandwidth...) // Its parents exist.
	}
	return errors.Join(
		decode.Quantities(content, func(parent map[string]any, key string, value resource.Quantity) { parent[key] = value.String() }),
		decode.Strings(content, func(parent map[string]any, parentKey, key, text string) error {
			isDuration := key == "duration" || key == "renewBefore" || strings.HasSuffix(key, "Interval")
			if duration, err := time.ParseDuration(text); isDuration && err == nil && !decode.IsText(parentKey) {
				parent[key] = duration.String()
			}
			return nil
		}),
	)
}

// asStored returns a value as the API server would give it back: 1.0, for one, becomes an integer.
func asStored(value any) (content map[string]any, err error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	err = utiljson.Unmarshal(encoded, &content)
	return content, err
}

func decodePatch(text string) (jsonpatch.Patch, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	if len(text) > maxPatchBytes {
		return nil, fmt.Errorf("the patch has %d bytes, and the limit is %d", len(text), maxPatchBytes)
	}
	patch, err := jsonpatch.DecodePatch([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("not a JSON patch: %w", err)
	}
	if len(patch) > maxPatchOperations {
		return nil, fmt.Errorf("the patch has %d operations, and the limit is %d", len(patch), maxPatchOperations)
	}
	for i, operation := range patch {
		path, _ := operation.Path()
		err := checkPointer(path)
		if from, missing := operation.From(); missing == nil {
			err = errors.Join(err, checkPointer(from))
		}
		if err != nil {
			return nil, fmt.Errorf("operation %d: %w", i, err)
		}
	}
	return patch, nil
}

func checkPointer(pointer string) error {
	if !strings.HasPrefix(pointer, "/spec/") {
		return fmt.Errorf("%q is not under /spec/", pointer)
	}
	return nil
}
