// Package manifest reads a HyperConverged from a file as kubectl and the API server would take it, with no cluster.
package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/schemas"
)

const kind = "HyperConverged"

// ErrNone says that a file has no HyperConverged.
var ErrNone = errors.New("no object in it has kind: " + kind)

// File is the HyperConverged of a file.
type File struct {
	// HyperConverged has the defaults of the version that it was written in.
	*v1beta1.HyperConverged
	// Written is the object as the file has it.
	Written *unstructured.Unstructured
	// HasAllDefaults is true of what was read from a cluster.
	HasAllDefaults bool
	// Others are the file's other objects. They come with [ErrNone] too.
	Others []*unstructured.Unstructured
	// Warnings are about what kubectl would pass over in silence.
	Warnings []string

	source source
}

// Read takes YAML or JSON. It skips objects of other kinds.
// Of several HyperConvergeds it takes the last, which is the one that kubectl would leave in the cluster.
func Read(from io.Reader) (File, error) {
	objects, source, err := parse(from)
	if err != nil {
		return File{}, err
	}
	f := File{source: source, Others: objects, Warnings: source.repeatedKeys()}
	all := slices.DeleteFunc(slices.Clone(objects), func(obj *unstructured.Unstructured) bool { return obj.GetKind() != kind })
	switch {
	case len(all) == 0:
		return f, ErrNone
	case len(all) > 1:
		f.Warnings = append(f.Warnings, fmt.Sprintf("the file has %d HyperConvergeds, and the last one counts", len(all)))
	}
	f.Written = all[len(all)-1]
	f.Others = slices.DeleteFunc(objects, func(obj *unstructured.Unstructured) bool { return obj == f.Written })
	err = f.admit()
	return f, err
}

// Admit is Read for an object that is at hand.
func Admit(written *unstructured.Unstructured) (File, error) {
	f := File{Written: written}
	err := f.admit()
	return f, err
}

func (f *File) admit() error {
	raw := f.Written.DeepCopy()
	if version := raw.GetAPIVersion(); convert.To[version] == nil {
		return f.source.mistakes(field.ErrorList{field.NotSupported(field.NewPath("apiVersion"), version, slices.Sorted(maps.Keys(convert.To)))})
	}
	if name := raw.GetName(); name != v1beta1.Name { // The schema's rule for this has no path.
		return f.source.mistakes(field.ErrorList{field.NotSupported(field.NewPath("metadata", "name"), name, []string{v1beta1.Name})})
	}
	schema, err := schemas.Load(raw.GroupVersionKind().Version)
	if err != nil {
		return err
	}
	schedule, _, _ := unstructured.NestedString(raw.Object, "status", "dataImportSchedule")
	delete(raw.Object, "status")
	if err := f.source.mistakes(schema.Admit(raw.Object)); err != nil {
		return err
	}
	hc := stored.Decode(raw)
	f.HyperConverged, hc.Status.DataImportSchedule = hc.HyperConverged, schedule
	f.HasAllDefaults = reflect.DeepEqual(raw.Object["spec"], f.Written.Object["spec"])
	return f.Mistakes(slices.Concat(hc.Undecodable, convert.Problems(hc)))
}

// Mistakes returns an error with a line for each problem, in the file's order and with its names, or nil.
func (f File) Mistakes(problems field.ErrorList) error {
	return f.source.mistakes(stored.WordingOf(f.Written).Problems(problems))
}

// parse returns the objects that kubectl's own decoder finds.
func parse(from io.Reader) (found []*unstructured.Unstructured, _ source, _ error) {
	text, s, err := readText(from)
	if err != nil {
		return nil, s, err
	}
	decoder := kubeyaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), len(text))
	for {
		var document runtime.RawExtension
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return found, s, nil
		}
		if err != nil { // The second parser's error is better, since it counts lines from the top of the file and not of a document.
			return nil, s, cmp.Or(s.err, err)
		}
		var content map[string]any
		if utiljson.Unmarshal(document.Raw, &content) == nil && content != nil { // Anything else is no object.
			found = append(found, flatten(&unstructured.Unstructured{Object: content})...)
		}
	}
}

// flatten looks into lists, at any depth. An item of a typed list may leave its own kind out.
func flatten(obj *unstructured.Unstructured) (found []*unstructured.Unstructured) {
	items, isList := obj.Object["items"].([]any)
	if !isList || obj.GetKind() == kind {
		return []*unstructured.Unstructured{obj}
	}
	for _, value := range items {
		content, _ := value.(map[string]any)
		item := &unstructured.Unstructured{Object: content}
		if item.GetKind() == "" && item.GetAPIVersion() == "" {
			item.SetKind(strings.TrimSuffix(obj.GetKind(), "List"))
			item.SetAPIVersion(obj.GetAPIVersion())
		}
		found = append(found, flatten(item)...)
	}
	return found
}

// Objects returns all the objects of a file, of whichever kinds.
func Objects(from io.Reader) ([]*unstructured.Unstructured, error) {
	objects, _, err := parse(from)
	return objects, err
}
