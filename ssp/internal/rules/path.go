package rules

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/client-go/util/jsonpath"
)

const (
	pathPrefix    = "jsonpath::"
	maxPathBytes  = 512
	maxUnionWidth = 16
)

// path is a JSONPath that starts at a VM's spec.template.
type path struct {
	// field is the same path from the VM's root.
	field string
	query *jsonpath.JSONPath
	// keys is set if the path is nothing but field names.
	keys []string

	unions, unionWidth, descents, wildcards, filters int
	// repeats counts the steps that go over the same values again: literals, and those inside a filter.
	repeats int
}

func parsePath(text string) (*path, error) {
	expression, hasPrefix := strings.CutPrefix(text, pathPrefix)
	if !hasPrefix {
		return nil, fmt.Errorf("the path %s does not start with %s", quote(text), pathPrefix)
	}
	if len(text) > maxPathBytes {
		return nil, fmt.Errorf("the path %s is longer than %d bytes", quote(text), maxPathBytes)
	}
	p := &path{query: jsonpath.New("").AllowMissingKeys(true), unionWidth: 1}
	if err := p.compile(strings.TrimPrefix(expression, "$")); err != nil {
		return nil, fmt.Errorf("the path %s: %w", quote(text), err)
	}
	return p, nil
}

func (p *path) compile(expression string) error {
	if !strings.HasPrefix(expression, ".") && !strings.HasPrefix(expression, "[") {
		return errors.New("it must go on with . or [")
	}
	p.field = "spec.template" + printable(expression)

	var tree *jsonpath.Parser
	if err := guarded(func() (err error) {
		if tree, err = jsonpath.Parse("", "{"+expression+"}"); err != nil {
			return err
		}
		return p.query.Parse("{" + expression + "}")
	}); err != nil {
		return err
	}
	if len(tree.Root.Nodes) != 1 {
		return errors.New("it must be one expression, without braces")
	}
	steps := tree.Root.Nodes[0].(*jsonpath.ListNode)
	if err := p.survey(steps); err != nil {
		return err
	}
	// Only these steps can find a value more than once, so each of them multiplies the work.
	if p.descents > 1 || p.unions > 1 || p.unionWidth > maxUnionWidth {
		return fmt.Errorf("it may have only one .. and one union, of at most %d members", maxUnionWidth)
	}
	p.keys = fieldNames(steps)
	return nil
}

// survey counts the costly steps, also inside filters and unions.
func (p *path) survey(node jsonpath.Node) error {
	var children []jsonpath.Node
	switch node := node.(type) {
	case *jsonpath.ListNode:
		children = node.Nodes
	case *jsonpath.FilterNode:
		children = []jsonpath.Node{node.Left, node.Right}
		p.filters++
		p.repeats += len(node.Left.Nodes) + len(node.Right.Nodes)
	case *jsonpath.IntNode, *jsonpath.FloatNode, *jsonpath.BoolNode:
		p.repeats++
	case *jsonpath.UnionNode:
		p.unions++
		p.unionWidth = len(node.Nodes)
		for _, member := range node.Nodes {
			children = append(children, member)
		}
	case *jsonpath.RecursiveNode:
		p.descents++
	case *jsonpath.WildcardNode:
		p.wildcards++
	case *jsonpath.IdentifierNode:
		return fmt.Errorf("unexpected word %s", quote(node.Name))
	}
	for _, child := range children {
		if err := p.survey(child); err != nil {
			return err
		}
	}
	return nil
}

func fieldNames(steps *jsonpath.ListNode) (names []string) {
	for _, step := range steps.Nodes {
		field, isField := step.(*jsonpath.FieldNode)
		if !isField {
			return nil
		}
		names = append(names, field.Value)
	}
	return names
}

// cost estimates the work of find.
func (p *path) cost(s size) int {
	visits := s.values
	switch {
	case p.keys != nil:
		return len(p.keys)
	case p.descents+p.wildcards > 0: // The library takes strings apart for these.
		visits += s.bytes * workPerSplitByte
	case p.filters > 0: // It compares strings for these, and prints what it cannot filter.
		visits += s.bytes / bytesPerWork
	}
	return p.unionWidth * (1 + p.repeats) * visits
}

// find returns the matches, but for nulls.
func (p *path) find(template map[string]any) (matches []any, err error) {
	err = guarded(func() error {
		results, err := p.query.FindResults(template)
		for _, found := range results {
			matches = slices.Grow(matches, len(found))
			for _, result := range found {
				if match := result.Interface(); match != nil {
					matches = append(matches, match)
				}
			}
		}
		return err
	})
	return matches, err
}

// guarded calls the JSONPath library, which panics on some input and repeats input in its errors.
func guarded(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("JSONPath failed: %s", quote(fmt.Sprint(cause)))
		}
	}()
	if err := call(); err != nil {
		return errors.New(printable(err.Error()))
	}
	return nil
}
