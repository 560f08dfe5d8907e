// Package component describes the resources that a HyperConverged is made of, and renders them.
// Nothing here uses a client, a clock or the environment.
//
// To add a component, write a file like ssp.go and add it to All.
package component

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/ownership"
)

// All drives watching, applying, health and teardown. Its order is only that of the status.
var All = []Component{
	cdi,
	ssp,
}

// Owner is HCO as the writer of the components.
var Owner = ownership.Owner{
	Operator:         "hco-operator",
	FieldManager:     "hco-operator",
	Parent:           hcov1.GroupVersion.WithKind("HyperConverged").GroupKind(),
	UpstreamLabels:   map[string]string{hcov1.LabelApp: hcov1.Name, ownership.ManagedByLabel: "hco-operator"},
	UpstreamManagers: []string{"hyperconverged-cluster-operator"},
}

const productName = "hyperconverged-cluster"

// Component is one child resource of a HyperConverged, which another operator serves.
type Component struct {
	schema.GroupVersionKind
	CRD        string
	Name       string
	Namespaced bool
	// Role is the value of its app.kubernetes.io/component label.
	Role string

	// Required makes a missing CRD a failure. Otherwise the component is just not installed.
	Required bool
	// GuardsWorkloads is set if its spec has an uninstallStrategy.
	GuardsWorkloads bool
	// ReportsGeneration is set if its status has an observedGeneration.
	ReportsGeneration bool
	// VersionField is the status field that reports its version, and VersionEnv the variable that says
	// which one HCO expects.
	VersionField, VersionEnv string

	// Spec returns a pointer to the wanted spec, or else what is wrong with the input.
	Spec func(Input) (any, field.ErrorList)
	// Annotations, if set, returns the wanted annotations.
	Annotations func(Input) map[string]string
}

// Input is everything that the components are rendered from.
type Input struct {
	*hcov1.HyperConverged
	// OperatorVersion is HCO's own version.
	OperatorVersion string
	// Schedule is when the built-in golden images are refreshed.
	Schedule string
}

// Empty returns an object of the component's kind, to read into or to watch.
func (c Component) Empty() *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(c.GroupVersionKind)
	return obj
}

// Render returns the component's resource as the input calls for it.
func (c Component) Render(in Input) (*unstructured.Unstructured, error) {
	spec, problems := c.Spec(in)
	if len(problems) > 0 {
		return nil, problems.ToAggregate()
	}
	obj := c.Empty()
	var err error
	if obj.Object["spec"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(spec); err != nil {
		return nil, fmt.Errorf("encode the spec of %s: %w", c.Kind, err)
	}

	obj.SetName(c.Name)
	if c.Namespaced {
		obj.SetNamespace(in.Namespace)
	}
	obj.SetLabels(map[string]string{
		hcov1.LabelApp:           hcov1.Name,
		ownership.ManagedByLabel: Owner.Operator,
		ownership.PartOfLabel:    productName,
		ownership.VersionLabel:   in.OperatorVersion,
		ownership.ComponentLabel: c.Role,
	})
	if c.Annotations != nil {
		obj.SetAnnotations(c.Annotations(in))
	}
	Owner.Mark(obj, in)
	return obj, nil
}

// Validate returns all that keeps any component from being rendered, each once.
func Validate(hc *hcov1.HyperConverged) field.ErrorList {
	var all field.ErrorList
	seen := map[string]bool{}
	for _, c := range All {
		_, problems := c.Spec(Input{HyperConverged: hc})
		for _, problem := range problems {
			if text := problem.Error(); !seen[text] {
				seen[text], all = true, append(all, problem)
			}
		}
	}
	return all
}

// Intent claims the whole spec of a rendered component, so that fields added by hand are removed.
func Intent(rendered *unstructured.Unstructured) apply.Intent {
	return apply.Intent{Object: rendered, Whole: []string{"spec"}, Normalize: func(content map[string]any) {
		dropMeaningless(content["spec"])
	}}
}

// meaninglessIfEmpty are the fields that the components' own operators write back as {}, because their
// Go types cannot omit them. Any other empty object is a switch, such as "intermediate: {}".
var meaninglessIfEmpty = map[string]bool{
	"customizeComponents": true, "infra": true, "workload": true, "tokenGenerationService": true,
	"metadata": true, "status": true, "resources": true,
}

func dropMeaningless(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			dropMeaningless(child)
			if object, ok := child.(map[string]any); ok && len(object) == 0 && meaninglessIfEmpty[key] {
				delete(value, key)
			}
		}
	case []any:
		for _, item := range value {
			dropMeaningless(item)
		}
	}
}
