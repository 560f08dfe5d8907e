// Package manifest reads a HyperConverged from a file as the API server would take it, with no cluster.
package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kubeyaml "sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/stored"
)

const kind = "HyperConverged"

// File is the one HyperConverged of a file, with the schema's defaults.
type File struct {
	*hcov1.HyperConverged
	node *yaml.Node
}

// Read takes YAML or JSON in UTF-8 or, with a byte order mark, UTF-16. It skips objects of other kinds.
func Read(from io.Reader) (File, error) {
	node, err := find(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return File{}, err
	}
	raw, err := contentOf(node)
	if err != nil {
		return File{}, err
	}
	f := File{node: node}
	if version := raw.GetAPIVersion(); version != hcov1.GroupVersion.String() {
		return File{}, f.Mistakes(field.ErrorList{field.NotSupported(field.NewPath("apiVersion"), version, []string{hcov1.GroupVersion.String()})})
	}
	if name := raw.GetName(); name != hcov1.Name { // The schema's rule for this has no path.
		return File{}, f.Mistakes(field.ErrorList{field.NotSupported(field.NewPath("metadata", "name"), name, []string{hcov1.Name})})
	}

	schedule, _, _ := unstructured.NestedString(raw.Object, "status", "dataImportSchedule")
	delete(raw.Object, "status")
	if err := f.Mistakes(admit(raw.Object)); err != nil {
		return File{}, err
	}
	hc := stored.Decode(raw)
	f.HyperConverged, hc.Status.DataImportSchedule = hc.HyperConverged, schedule
	return f, f.Mistakes(hc.Undecodable)
}

func find(from io.Reader) (*yaml.Node, error) {
	text, err := io.ReadAll(from)
	if err != nil {
		return nil, err
	}
	var found []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		candidates := document.Content
		if items := child(document.Content[0], "items"); items != nil {
			candidates = items.Content
		}
		for _, node := range candidates {
			if stated := child(node, "kind"); stated != nil && stated.Value == kind {
				found = append(found, node)
			}
		}
	}
	switch len(found) {
	case 0:
		return nil, errors.New("no object in it has kind: " + kind)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("it has a %s on line %d and another on line %d, and a cluster has one", kind, found[0].Line, found[1].Line)
}

// contentOf leaves the values to kubectl's own parser, for which an unquoted yes is true.
func contentOf(node *yaml.Node) (*unstructured.Unstructured, error) {
	if err := node.Decode(new(any)); err != nil { // This finds a repeated key.
		return nil, err
	}
	text, err := yaml.Marshal(node)
	if err != nil {
		return nil, err
	}
	if text, err = kubeyaml.YAMLToJSON(text); err != nil {
		return nil, err
	}
	raw := &unstructured.Unstructured{}
	return raw, raw.UnmarshalJSON(text)
}

// Mistakes returns an error with a line for each problem, in the file's order, or nil.
func (f File) Mistakes(problems field.ErrorList) error {
	slices.SortStableFunc(problems, func(a, b *field.Error) int { return cmp.Compare(lineOf(f.node, a.Field), lineOf(f.node, b.Field)) })
	var errs []error
	for _, problem := range problems {
		errs = append(errs, fmt.Errorf("line %d: %w", lineOf(f.node, problem.Field), problem))
	}
	return errors.Join(errs...)
}

// lineOf returns where a field is, or else the nearest of its parents.
func lineOf(node *yaml.Node, path string) int {
	rest, line := strings.NewReplacer("[", ".", "]", "").Replace(path)+".", node.Line
	for descended := true; descended; {
		descended = false
		for i, next := range node.Content {
			name, at := strconv.Itoa(i), next
			if node.Kind == yaml.MappingNode {
				if i%2 == 0 {
					continue
				}
				name, at = node.Content[i-1].Value, node.Content[i-1]
			}
			if rest, descended = strings.CutPrefix(rest, name+"."); descended {
				node, line = next, at.Line
				break
			}
		}
	}
	return line
}

func child(node *yaml.Node, key string) *yaml.Node {
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		if node.Content[i].Value == key {
			return node.Content[i+1]
		}
	}
	return nil
}
