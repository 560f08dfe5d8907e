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
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// source tells where in a file something is. kubectl's decoder keeps no positions, so a second parser finds them.
// That one refuses a few files that kubectl takes, and their messages then have no line.
type source struct {
	// node is the last HyperConverged.
	node *yaml.Node
	// documents are all.
	documents []*yaml.Node
	err       error
}

func locate(text []byte) (s source, expanded size) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return s, expanded
		}
		if err != nil {
			return source{err: err}, expanded
		}
		expanded.add(&document)
		s.documents = append(s.documents, &document)
		s.node = cmp.Or(lastHyperConverged(document.Content[0]), s.node)
	}
}

func lastHyperConverged(node *yaml.Node) (last *yaml.Node) {
	if stated := child(node, "kind"); stated != nil && stated.Value == kind {
		return node
	}
	if items := child(node, "items"); items != nil {
		for _, item := range items.Content {
			last = cmp.Or(lastHyperConverged(item), last)
		}
	}
	return last
}

// repeatedKeys names what kubectl drops in favour of a later key.
func (s source) repeatedKeys() (warnings []string) {
	count := 0
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		lines := map[string]int{}
		for i, next := range node.Content {
			if node.Kind != yaml.MappingNode || i%2 == 1 {
				visit(next)
				continue
			}
			if earlier, isRepeated := lines[next.Value]; isRepeated {
				count++
				if count <= maxReported {
					warnings = append(warnings, fmt.Sprintf("line %d: mapping key %.80q already defined at line %d, and the last one counts", next.Line, next.Value, earlier))
				}
			}
			lines[next.Value] = next.Line
		}
	}
	if s.node != nil {
		visit(s.node)
	} else { // The resources of a plain install count then.
		visit(&yaml.Node{Content: s.documents})
	}
	if count > maxReported {
		warnings = append(warnings, fmt.Sprintf("%d more keys are repeated", count-maxReported))
	}
	return warnings
}

// mistakes returns an error with a line for each of the first problems, in the file's order, or nil.
func (s source) mistakes(problems field.ErrorList) error {
	var more error
	if len(problems) > maxReported {
		problems, more = problems[:maxReported], fmt.Errorf("and %d more mistakes", len(problems)-maxReported)
	}
	if s.node == nil {
		return errors.Join(problems.ToAggregate(), more)
	}
	slices.SortStableFunc(problems, func(a, b *field.Error) int { return cmp.Compare(lineOf(s.node, a.Field), lineOf(s.node, b.Field)) })
	var errs []error
	for _, problem := range problems {
		errs = append(errs, fmt.Errorf("line %d: %w", lineOf(s.node, problem.Field), problem))
	}
	return errors.Join(append(errs, more)...)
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
			rest, descended = strings.CutPrefix(rest, name+".")
			if descended {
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
