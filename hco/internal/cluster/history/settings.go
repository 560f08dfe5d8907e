package history

import (
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/ownership"
)

// HyperConverged is the kind of most revisions. The others hold the spec of a component from before HCO wrote it.
const HyperConverged = "HyperConverged"

// configuring are the annotations that are settings. The others, such as a pause, are true only of a moment.
var configuring = []string{
	hcov1.AnnotationKubeVirtPatch, hcov1.AnnotationCDIPatch, hcov1.AnnotationSSPPatch, hcov1.AnnotationNetworkAddonsPatch,
	hcov1.AnnotationTuningPolicy, hcov1.AnnotationDeployOVS, hcov1.AnnotationAlerts, hcov1.AnnotationRunbookURL,
	hcov1.AnnotationDeployPasst, hcov1.AnnotationLeaveAlone, hcov1.AnnotationV1OnlyFields, hcov1.AnnotationV1beta1OnlyFields,
}

// SettingsOf returns a manifest with a resource's name, spec and configuring annotations. It shares the spec with the resource.
// That of a HyperConverged is in v1beta1, so that the same settings look the same in whichever version they were read.
func SettingsOf(resource *unstructured.Unstructured) *unstructured.Unstructured {
	settings := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{}}}
	settings.SetGroupVersionKind(resource.GroupVersionKind())
	settings.SetNamespace(resource.GetNamespace())
	settings.SetName(resource.GetName())
	if spec := resource.Object["spec"]; spec != nil {
		settings.Object["spec"] = spec
	}
	if resource.GetKind() != HyperConverged {
		return settings
	}
	annotations := resource.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return !slices.Contains(configuring, key) })
	if len(annotations) > 0 {
		settings.SetAnnotations(annotations)
	}
	return convert.ToV1beta1(settings)
}

// Digest is the same for two resources of a kind if their settings are.
func Digest(resource *unstructured.Unstructured) string {
	settings := SettingsOf(resource)
	text, _ := json.Marshal([]any{settings.GetAnnotations(), settings.Object["spec"]}) // It came from JSON.
	return ownership.Digest(string(text))
}

// Restore returns a copy of a HyperConverged, in the same version, that has the given settings in place of its own.
func Restore(hc, settings *unstructured.Unstructured) *unstructured.Unstructured {
	settings = inVersion(hc.GetAPIVersion(), settings)
	others := hc.GetAnnotations()
	maps.DeleteFunc(others, func(key, _ string) bool { return slices.Contains(configuring, key) })

	restored := hc.DeepCopy()
	restored.Object["spec"] = settings.DeepCopy().Object["spec"]
	restored.SetAnnotations(nil)
	if annotations := labels.Merge(others, settings.GetAnnotations()); len(annotations) > 0 {
		restored.SetAnnotations(annotations)
	}
	return restored
}

// inVersion converts the settings of a HyperConverged, and returns any others as they are.
func inVersion(apiVersion string, settings *unstructured.Unstructured) *unstructured.Unstructured {
	if to := convert.To[apiVersion]; to != nil && settings.GetKind() == HyperConverged {
		return to(settings)
	}
	return settings
}
