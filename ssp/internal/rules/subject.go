package rules

import (
	"fmt"
	"maps"
	"slices"
)

var (
	cpuKeys      = []string{"spec", "domain", "cpu"}
	topologyKeys = []string{"sockets", "cores", "threads"}
)

// subject is the spec.template that is being checked.
type subject struct {
	template map[string]any
	size     size
	budget   budget
}

func newSubject(vm map[string]any) *subject {
	spec, _ := vm["spec"].(map[string]any)
	template, _ := spec["template"].(map[string]any)
	s := &subject{template: withTopology(template, cpuKeys)}
	s.size.add(s.template, 1)
	return s
}

// withTopology returns a copy in which the object at keys, if there is one, has KubeVirt's default CPU topology.
func withTopology(object map[string]any, keys []string) map[string]any {
	object = maps.Clone(object)
	if len(keys) > 0 {
		if child, _ := object[keys[0]].(map[string]any); child != nil {
			object[keys[0]] = withTopology(child, keys[1:])
		}
		return object
	}
	for _, key := range topologyKeys {
		if count, err := asInteger(object[key]); err == nil && count == 0 {
			object[key] = int64(1)
		}
	}
	return object
}

func (s *subject) spend(work int) error {
	if !s.budget.affords(work) {
		return errTooCostly
	}
	return nil
}

// has tells whether the path matches anything. One that does not fit the VM, as with an index out of range, does not.
func (s *subject) has(p *path) (bool, error) {
	if err := s.spend(p.cost(s.size)); err != nil {
		return false, err
	}
	matches, misfit := p.find(s.template)
	return misfit == nil && len(matches) > 0, nil
}

// all returns at least one value. A plain field that is missing yields its default, or else nil.
func (s *subject) all(p *path) ([]any, error) {
	if err := s.spend(p.cost(s.size)); err != nil {
		return nil, err
	}
	switch matches, err := p.find(s.template); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", p.field, err)
	case len(matches) > 0:
		return matches, nil
	case p.keys == nil:
		return nil, fmt.Errorf("nothing matches %s", p.field)
	case isTopology(p.keys):
		return []any{int64(1)}, nil
	default:
		return []any{nil}, nil
	}
}

func (s *subject) one(p *path) (any, error) {
	values, err := s.all(p)
	if err != nil {
		return nil, err
	}
	if len(values) > 1 {
		return nil, fmt.Errorf("%s must match one value, but matches %d", p.field, len(values))
	}
	return values[0], nil
}

func isTopology(keys []string) bool {
	last := len(keys) - 1
	return slices.Equal(keys[:last], cpuKeys) && slices.Contains(topologyKeys, keys[last])
}

// size measures a document. A value weighs as much as it is deep, since a descent copies it once for each level.
type size struct{ values, bytes int }

func (s *size) add(value any, depth int) {
	s.values += depth
	switch value := value.(type) {
	case string:
		s.bytes += len(value)
	case []any:
		for _, item := range value {
			s.add(item, depth+1)
		}
	case map[string]any:
		for key, item := range value {
			s.values += len(key) / bytesPerWork
			s.add(item, depth+1)
		}
	}
}
