package export

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// File is one part of a backup. The names sort in the order in which the parts are applied.
type File struct {
	Name    string
	Objects []*unstructured.Unstructured
}

// Files returns the three parts, also those that are empty.
func (b Backup) Files() []File {
	hyperConverged := File{Name: "2-hyperconverged.yaml"}
	if b.HyperConverged != nil {
		hyperConverged.Objects = append(hyperConverged.Objects, b.HyperConverged)
	}
	return []File{{"1-namespaces.yaml", b.Namespaces}, hyperConverged, {"3-images.yaml", b.Images}}
}

// Objects returns those of all parts, in order.
func (b Backup) Objects() (all []*unstructured.Unstructured) {
	for _, file := range b.Files() {
		all = append(all, file.Objects...)
	}
	return all
}

// List returns all parts as one List, which kubectl applies in order.
func (b Backup) List() map[string]any {
	return map[string]any{"apiVersion": "v1", "kind": "List", "items": append([]*unstructured.Unstructured{}, b.Objects()...)}
}
