// Package manifest turns the operators' kustomize bases into the objects of a release.
package manifest

import (
	"bytes"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"keelson.dev/tools/internal/release"
)

// Manifest is a list of objects, in an order in which they can be applied.
type Manifest []*unstructured.Unstructured

// Namespace holds only the namespace that the operators share. It sets no pod security level,
// because KubeVirt runs privileged pods there. Like the CRDs, it tells Argo CD and Flux never to delete it.
func Namespace() Manifest {
	return Manifest{{Object: map[string]any{
		"apiVersion": "v1",
		"kind":       "Namespace",
		"metadata": map[string]any{
			"name": release.Namespace,
			"annotations": map[string]any{
				"argocd.argoproj.io/sync-options":   "Prune=false,Delete=false",
				"kustomize.toolkit.fluxcd.io/prune": "disabled",
			},
		},
	}}}
}

// YAML returns the manifest as a file.
func (m Manifest) YAML() ([]byte, error) {
	documents := make([][]byte, len(m))
	for i, obj := range m {
		var err error
		if documents[i], err = yaml.Marshal(obj.Object); err != nil {
			return nil, fmt.Errorf("%s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
	}
	return bytes.Join(documents, []byte("---\n")), nil
}

// Decode returns the object as a T. A field that T lacks is an error, as it would be lost.
func Decode[T any](obj *unstructured.Unstructured) (*T, error) {
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(obj.Object, typed, true); err != nil {
		return nil, fmt.Errorf("%s %s: %w", obj.GetKind(), obj.GetName(), err)
	}
	return typed, nil
}

// Encode returns a typed object without the empty status that its type would add.
func Encode(typed any) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return nil, err
	}
	delete(fields, "status")
	return &unstructured.Unstructured{Object: fields}, nil
}
