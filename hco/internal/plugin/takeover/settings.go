package takeover

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/override"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/settings"
)

var overridesPath = []string{"spec", component.OverridesField}

// editedPaths are all that a takeover edits in a HyperConverged of v1beta1. The backup of release 0.2.0 has an edit of the patch.
var editedPaths = [][]string{commonImagesPath, templatesPath, overridesPath, {"metadata", "annotations", hcov1.AnnotationKubeVirtPatch}}

// fromEnvironment are the fields of KubeVirt's spec that upstream fills from its own Deployment, and not from the HyperConverged.
var fromEnvironment = [][]string{
	{"configuration", "developerConfiguration", "useEmulation"},
	{"configuration", "smbios"},
	{"configuration", "architectureConfiguration", "amd64", "machineType"},
	{"configuration", "architectureConfiguration", "arm64", "machineType"},
	{"configuration", "architectureConfiguration", "s390x", "machineType"},
}

// keepKubeVirt adds to the HyperConverged's override what KubeVirt has from upstream, and would not get from Keelson.
// It returns the reasons for what it has changed.
func keepKubeVirt(hc *unstructured.Unstructured, theirs, ours map[string]any, in settings.Input) (reasons []string) {
	paths := slices.Clone(fromEnvironment)
	bindings, _, _ := unstructured.NestedMap(theirs, "configuration", "network", "binding")
	for _, name := range sets.List(sets.KeySet(bindings)) {
		paths = append(paths, []string{"configuration", "network", "binding", name})
	}

	kept := override.Fragment{}
	for _, path := range paths {
		if value := valueAt(theirs, path); value != nil && !reflect.DeepEqual(value, valueAt(ours, path)) {
			kept.Add(override.At(path, runtime.DeepCopyJSONValue(value)))
			reasons = append(reasons, "keep KubeVirt's "+strings.Join(path, "."))
		}
	}
	for _, gate := range sets.List(kubevirt.EnabledGates(theirs, in).Difference(kubevirt.EnabledGates(ours, in))) {
		kept.Add(override.At(kubevirt.Gates.Enabled, map[string]any{gate: true}))
		reasons = append(reasons, fmt.Sprintf("keep KubeVirt's gate %s on", gate))
	}
	component.Named(kubevirt.Kind).AddOverride(hc, kept)
	return reasons
}

func valueAt(content map[string]any, path []string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(content, path...)
	return value
}

// replay changes hc, which is in v1beta1, in the way that from differs from to. It leaves a field that
// has neither value, since someone else has set that, and returns its name.
func replay(hc, from, to *unstructured.Unstructured) (kept []string, err error) {
	for _, path := range editedPaths {
		now, old, wanted := valueAt(hc.Object, path), valueAt(from.Object, path), valueAt(to.Object, path)
		switch {
		case reflect.DeepEqual(old, wanted), reflect.DeepEqual(now, wanted):
		case !reflect.DeepEqual(now, old):
			kept = append(kept, strings.Join(path, "."))
		case wanted == nil:
			unstructured.RemoveNestedField(hc.Object, path...)
		default:
			if err := unstructured.SetNestedField(hc.Object, wanted, path...); err != nil {
				return nil, err
			}
		}
	}
	return kept, nil
}
