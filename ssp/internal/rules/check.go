package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// maxValuesShown limits the violations of one rule.
const maxValuesShown = 3

// Violation is a value that breaks a rule, or a rule that could not be checked. Its texts are short.
type Violation struct {
	Rule string
	// Field is the rule's path from the VM's root, such as spec.template.spec.domain.memory.guest.
	Field string
	// Value is empty if the field is not set, or if the rule could not be checked.
	Value string
	// Message names the rule and says what it demands.
	Message string
	// Warning is true if the VM may be admitted all the same.
	Warning bool
}

// Check returns the violations of a whole VirtualMachine in JSON form, in the order of the rules.
// It stops at a rule that takes too much work, whose violation is then the last.
func (rs Rules) Check(vm map[string]any) []Violation {
	s := newSubject(vm)
	var violations []Violation
	for _, r := range rs {
		unmet, err := r.unmet(s)
		if err != nil {
			// Never a mere warning: nobody knows whether the VM is good.
			violations = append(violations, r.violation("", fmt.Sprintf("cannot be checked: %v", err), false))
		}
		if errors.Is(err, errTooCostly) {
			break
		}
		values := slices.Sorted(maps.Keys(unmet))
		for _, value := range values[:min(len(values), maxValuesShown)] {
			violations = append(violations, r.violation(value, fmt.Sprintf("says %s: %s", quote(r.message), unmet[value]), r.justWarning))
		}
	}
	return violations
}

// unmet maps each value that breaks the rule to the demand that it fails.
func (r rule) unmet(s *subject) (map[string]string, error) {
	if r.valid != nil {
		if applies, err := s.has(r.valid); !applies {
			return nil, err
		}
	}
	values, err := s.all(r.path)
	if err != nil {
		return nil, err
	}
	if err := s.spend(len(values) * workPerTest); err != nil {
		return nil, err
	}
	test, err := r.constraint.bind(s)
	if err != nil {
		return nil, err
	}
	unmet := map[string]string{}
	for _, value := range values {
		demand, err := test(value)
		if err != nil {
			return nil, err
		}
		if demand != "" {
			unmet[shorten(show(value))] = demand
		}
	}
	return unmet, nil
}

func (r rule) violation(value, detail string, warning bool) Violation {
	return Violation{
		Rule: shorten(r.name), Field: r.path.field, Value: value,
		Message: fmt.Sprintf("rule %s %s", quote(r.name), detail), Warning: warning,
	}
}
