// Package stored reads and writes the HyperConverged as the API server holds it.
//
// It is fetched unstructured and decoded afterwards. A schema cannot refuse every value that Go cannot
// decode, and one such value must not blind the operator to the resource, or block its deletion.
package stored

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/decode"
)

// HyperConverged is a decoded resource together with its stored form.
type HyperConverged struct {
	*hcov1.HyperConverged
	// Raw is the form to write through.
	Raw *unstructured.Unstructured
	// Undecodable names the spec's fields that could not be decoded, and are therefore unset.
	Undecodable field.ErrorList
}

// Empty returns the object to read into or to watch.
func Empty() *unstructured.Unstructured {
	raw := &unstructured.Unstructured{}
	raw.SetGroupVersionKind(hcov1.GroupVersion.WithKind("HyperConverged"))
	return raw
}

// Key returns the key of the one HyperConverged that an operator in the namespace serves.
func Key(namespace string) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: hcov1.Name}
}

// Get reads and decodes a HyperConverged.
func Get(ctx context.Context, reader client.Reader, key client.ObjectKey) (HyperConverged, error) {
	raw := Empty()
	if err := reader.Get(ctx, key, raw); err != nil {
		return HyperConverged{}, err
	}
	return Decode(raw)
}

// Decode fails only on metadata or status. What is wrong with the spec goes into Undecodable.
func Decode(raw *unstructured.Unstructured) (HyperConverged, error) {
	spec, _ := raw.Object["spec"].(map[string]any)
	spec = maps.Clone(spec)

	var undecodable field.ErrorList
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		if err := decode.Into(map[string]any{name: spec[name]}, &hcov1.HyperConvergedSpec{}); err != nil {
			undecodable = append(undecodable, field.Invalid(field.NewPath("spec", name), field.OmitValueType{}, err.Error()))
			delete(spec, name)
		}
	}

	content := maps.Clone(raw.Object)
	content["spec"] = spec
	hc := HyperConverged{HyperConverged: &hcov1.HyperConverged{}, Raw: raw, Undecodable: undecodable}
	if err := decode.Into(content, hc.HyperConverged); err != nil {
		return HyperConverged{}, fmt.Errorf("decode the HyperConverged: %w", err)
	}
	return hc, nil
}

// SaveStatus writes next unless it is already stored. It conflicts if the resource changed since it was read.
func (hc HyperConverged) SaveStatus(ctx context.Context, c client.StatusClient, next hcov1.HyperConvergedStatus) error {
	if isStored(hc.Status, next) {
		return nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&next)
	if err != nil {
		return err
	}
	updated := hc.Raw.DeepCopy()
	updated.Object["status"] = content
	if err := c.Status().Update(ctx, updated); err != nil {
		return fmt.Errorf("store the status: %w", err)
	}
	return nil
}

// isStored allows for upstream's CRD, which drops status.components on every write.
func isStored(stored, next hcov1.HyperConvergedStatus) bool {
	if len(stored.Components) == 0 {
		next.Components = nil
	}
	return equality.Semantic.DeepEqual(stored, next)
}
