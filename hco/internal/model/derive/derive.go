// Package derive is rendering in reverse: it finds the HyperConverged that renders the specs which someone has written by hand.
package derive

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/override"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/schemas"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/decode"
)

// Kinds are those of the resources that a plain install has.
var Kinds = []string{component.KubeVirtKind, "CDI", networkaddons.Kind}

// Specs holds the specs of components, by kind.
type Specs map[string]map[string]any

// SpecsOf returns those of some resources.
func SpecsOf(resources []*unstructured.Unstructured) Specs {
	specs := Specs{}
	for _, resource := range resources {
		specs[resource.GetKind()], _ = resource.Object["spec"].(map[string]any)
	}
	return specs
}

// Deriver holds the schemas, which take long to load.
type Deriver struct{ v1beta1, v1 schemas.Schema }

// New loads them.
func New() (d Deriver, err error) {
	if d.v1beta1, err = schemas.Load(hcov1.GroupVersion.Version); err != nil {
		return d, err
	}
	d.v1, err = schemas.Load("v1")
	return d, err
}

// HyperConverged returns the one that renders the specs in any cluster, whichever version that stores. It is in v1beta1, with a field
// where one fits and an override for the rest. It imports no image, and edits nothing else.
func (d Deriver) HyperConverged(namespace string, specs Specs) (*unstructured.Unstructured, error) {
	hc := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{imagesField: false}}}
	hc.SetGroupVersionKind(hcov1.GroupVersion.WithKind("HyperConverged"))
	hc.SetNamespace(namespace)
	hc.SetName(hcov1.Name)
	hc.SetAnnotations(map[string]string{hcov1.AnnotationLeaveAlone: "StorageProfile," + monitoringKinds})

	hc = d.withFields(hc, specs)
	for _, in := range sampleClusters() {
		if err := d.Fit(hc, specs, in); err != nil {
			return nil, err
		}
	}
	return hc, nil
}

const (
	imagesField     = "enableCommonBootImageImport"
	monitoringKinds = "ServiceMonitor,PrometheusRule"
)

// ImportImages turns the golden images on, with what they need of the storage.
func ImportImages(hc *unstructured.Unstructured) {
	unstructured.RemoveNestedField(hc.Object, "spec", imagesField)
	hc.SetAnnotations(map[string]string{hcov1.AnnotationLeaveAlone: monitoringKinds})
}

// Fit adds to the overrides of a HyperConverged until it renders the specs in one cluster.
func (d Deriver) Fit(hc *unstructured.Unstructured, specs Specs, in settings.Input) error {
	for _, asStored := range d.waysToStore() {
		missing, err := asStored.differences(hc, specs, in)
		if err != nil {
			return err
		}
		for kind, fragment := range missing {
			component.Named(kind).AddOverride(hc, fragment)
		}
	}
	return nil
}

// Verify returns an error unless the HyperConverged renders the specs in a cluster.
func (d Deriver) Verify(hc *unstructured.Unstructured, specs Specs, in settings.Input) error {
	for _, asStored := range d.waysToStore() {
		missing, err := asStored.differences(hc, specs, in)
		if err != nil {
			return err
		}
		for kind, fragment := range missing {
			return fmt.Errorf("no HyperConverged gives %s its %s", kind, fragment.Leaves()[0])
		}
	}
	return nil
}

// differences returns, by kind, what the rendered specs lack.
func differences(specs Specs, in settings.Input) (map[string]override.Fragment, error) {
	missing := map[string]override.Fragment{}
	for _, c := range component.All {
		wanted, isWanted := specs[c.Kind]
		if !isWanted {
			continue
		}
		obj, err := c.Render(in)
		if err != nil {
			return nil, err
		}
		spec, _ := obj.Object["spec"].(map[string]any)
		rendered, wanted := c.Canonical(spec), c.Canonical(wanted)
		if !reflect.DeepEqual(rendered, wanted) {
			addGroups("spec", wanted, rendered)
			missing[c.Kind] = override.Between(rendered, wanted, c.Gates)
		}
	}
	return missing, nil
}

// addGroups gives a spec the empty groups that another fills. Each default then has a line of its own in the override, which a user can delete.
func addGroups(name string, spec, other map[string]any) {
	for key, value := range other {
		filled, isObject := value.(map[string]any)
		if isObject && spec[key] == nil && component.IsMeaninglessIfEmpty(name, key) {
			spec[key] = map[string]any{}
		}
		if own, hasObject := spec[key].(map[string]any); isObject && hasObject {
			addGroups(key, own, filled)
		}
	}
}

// wayToStore returns a written HyperConverged as HCO would read it.
type wayToStore func(*unstructured.Unstructured) (*hcov1.HyperConverged, error)

func (asStored wayToStore) differences(hc *unstructured.Unstructured, specs Specs, in settings.Input) (_ map[string]override.Fragment, err error) {
	if in.HyperConverged, err = asStored(hc); err != nil {
		return nil, err
	}
	return differences(specs, in)
}

// waysToStore differ in their defaults: applied and stored in v1beta1, applied in v1beta1 and stored in v1, and applied in v1.
func (d Deriver) waysToStore() []wayToStore {
	through := func(versions ...schemas.Schema) wayToStore {
		return func(written *unstructured.Unstructured) (*hcov1.HyperConverged, error) {
			hc := written.DeepCopy()
			for _, version := range versions {
				hc = convert.To[version.APIVersion](hc)
				if problems := version.Admit(hc.Object); len(problems) > 0 {
					return nil, problems.ToAggregate()
				}
			}
			typed, undecodable := decode.Resource[hcov1.HyperConverged](convert.ToV1beta1(hc))
			return typed, undecodable.ToAggregate()
		}
	}
	return []wayToStore{through(d.v1beta1), through(d.v1beta1, d.v1), through(d.v1)}
}
