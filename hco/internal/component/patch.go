package component

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/api/resource"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/decode"
)

// A patch is a user's input, and a few copy operations can double a document again and again.
const (
	maxPatchBytes      = 64 << 10
	maxPatchOperations = 256
	maxCopiedBytes     = 256 << 10
)

// Tainted returns the annotations that patch a component.
func Tainted(hc *hcov1.HyperConverged) []string {
	var annotations []string
	for _, c := range All {
		if c.PatchOperations(hc) > 0 {
			annotations = append(annotations, c.PatchAnnotation)
		}
	}
	return annotations
}

// PatchOperations counts the operations in the component's patch. One that cannot be read has none.
func (c Component) PatchOperations(hc *hcov1.HyperConverged) int {
	patch, _ := decodePatch(hc.Annotations[c.PatchAnnotation])
	return len(patch)
}

// patched returns spec in its JSON form, with the user's patch applied.
func (c Component) patched(spec any, in Input) (map[string]any, field.ErrorList) {
	content, err := c.applyPatch(spec, in.Annotations[c.PatchAnnotation])
	if err != nil {
		return nil, field.ErrorList{field.Invalid(annotationsPath.Key(c.PatchAnnotation), field.OmitValueType{}, err.Error())}
	}
	return content, nil
}

func (c Component) applyPatch(spec any, text string) (map[string]any, error) {
	patch, err := decodePatch(text)
	if err != nil {
		return nil, err
	}
	content, err := asStored(spec)
	if err != nil || len(patch) == 0 {
		return content, err
	}

	for _, name := range c.AlwaysPatchable {
		if content[name] == nil {
			content[name] = map[string]any{}
		}
	}
	document, err := json.Marshal(map[string]any{"spec": content})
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
	if content, err = asStored(patched["spec"]); err != nil {
		return nil, err
	}
	return content, respell(content)
}

// applyTo recovers, because the library panics on some tests against null.
func applyTo(document []byte, patch jsonpatch.Patch) (patched []byte, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the patch cannot be applied: check its null values")
		}
	}()
	return patch.ApplyWithOptions(document, &jsonpatch.ApplyOptions{SupportNegativeIndices: true, AccumulatedCopySizeLimit: maxCopiedBytes})
}

// respell gives a patch's quantities and durations the form in which a component's operator writes them back.
func respell(content map[string]any) error {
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
