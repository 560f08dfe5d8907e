// Package preview shows what HCO would do to a cluster for a HyperConverged. It writes nothing.
package preview

import (
	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/pmezard/go-difflib/difflib"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/apply"
)

// Change is a component's resource before and after HCO's next pass, without status.
// Before is nil if it is yet to be created, and After if it is to be deleted.
type Change struct {
	component.Component
	Before, After *unstructured.Unstructured
}

// Changes has one entry for each component that HCO would manage, also if that stays as it is.
func Changes(r cluster.Rendering) ([]Change, error) {
	var changes []Change
	for _, m := range r.Managed {
		change := Change{Component: m.Component}
		if m.Live != nil {
			change.Before = component.WithoutPause(m.Live) // That a pause ends is no change of the user's.
			change.Before.SetManagedFields(nil)
			delete(change.Before.Object, "status")
		}
		if !m.IsOff(r.Input.HyperConverged) {
			wanted, err := m.RenderOver(m.Live, r.Input)
			if err == nil && m.Live != nil {
				wanted, err = patched(change.Before, m.Live, wanted)
			}
			if err != nil {
				return nil, err
			}
			change.After = wanted
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// patched applies to shown the patch with which HCO would turn live into wanted.
func patched(shown, live, wanted *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	patch, err := apply.Patch(component.Owner, component.Intent(wanted), live)
	if err != nil {
		return nil, err
	}
	document, err := shown.MarshalJSON()
	if err != nil {
		return nil, err
	}
	if document, err = jsonpatch.MergePatch(document, patch); err != nil {
		return nil, err
	}
	after := &unstructured.Unstructured{}
	return after, after.UnmarshalJSON(document)
}

// Diff returns a unified diff of two forms of an object, of which either may be nil.
func Diff(name string, before, after *unstructured.Unstructured) (string, error) {
	var sides [2][]string
	for i, obj := range []*unstructured.Unstructured{before, after} {
		if obj == nil {
			continue
		}
		text, err := terminal.YAML(obj.Object)
		if err != nil {
			return "", err
		}
		sides[i] = difflib.SplitLines(string(text))
	}
	return difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: sides[0], B: sides[1], FromFile: name, ToFile: name, Context: 3})
}

// Spec returns that of an object, and no copy of it.
func Spec(obj *unstructured.Unstructured) map[string]any {
	spec, _ := obj.Object["spec"].(map[string]any)
	return spec
}
