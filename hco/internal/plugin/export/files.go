package export

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/plugin/terminal"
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

// List returns all parts as one List, which kubectl applies in order.
func (b Backup) List() map[string]any {
	items := []any{}
	for _, file := range b.Files() {
		for _, obj := range file.Objects {
			items = append(items, obj.Object)
		}
	}
	return map[string]any{"apiVersion": "v1", "kind": "List", "items": items}
}

// YAML gives each object a document. It is safe to print.
func (f File) YAML() (text []byte) {
	for _, obj := range f.Objects {
		document, _ := terminal.YAML(obj.Object) // What was decoded from JSON can always be encoded.
		text = append(append(text, "---\n"...), document...)
	}
	return text
}
