// Package rules parses the validation rules of VM templates, and checks VirtualMachines against them.
//
// Whoever can create a VM can write rules, so their size and the work of checking them are limited.
package rules

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const (
	maxTextBytes  = 64 << 10
	maxRules      = 100
	maxEnumValues = 256
)

// Rules is a list of well-formed rules.
type Rules []rule

type rule struct {
	name, message string
	justWarning   bool
	path          *path
	// valid, if set, must match something for the rule to apply.
	valid      *path
	constraint constraint
}

// written is a rule in its JSON form.
type written struct {
	Name        string          `json:"name"`
	Rule        string          `json:"rule"`
	Path        string          `json:"path"`
	Message     string          `json:"message"`
	Valid       string          `json:"valid"`
	JustWarning bool            `json:"justWarning"`
	Min         json.RawMessage `json:"min"`
	Max         json.RawMessage `json:"max"`
	MinLength   json.RawMessage `json:"minLength"`
	MaxLength   json.RawMessage `json:"maxLength"`
	Values      []string        `json:"values"`
	Regex       string          `json:"regex"`
}

// Parse reads a JSON array of rules. Blank text has none. One malformed rule fails them all.
func Parse(text string) (Rules, error) {
	if len(text) > maxTextBytes {
		return nil, fmt.Errorf("the rules are longer than %d bytes", maxTextBytes)
	}
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var list []written
	if err := json.Unmarshal([]byte(text), &list); err != nil {
		return nil, fmt.Errorf("not a JSON array of rules: %w", err)
	}
	if len(list) > maxRules {
		return nil, fmt.Errorf("there are more than %d rules", maxRules)
	}

	var parsed Rules
	var work budget
	names := map[string]bool{}
	for i, w := range list {
		r, err := w.parse(&work)
		if err == nil && names[w.Name] {
			err = errors.New("an earlier rule has the same name")
		}
		if err != nil {
			return nil, fmt.Errorf("rule %d (%s): %w", i+1, quote(w.Name), err)
		}
		names[w.Name] = true
		parsed = append(parsed, r)
	}
	return parsed, nil
}

func (w written) parse(work *budget) (r rule, err error) {
	if w.Name == "" || w.Rule == "" || w.Path == "" || w.Message == "" {
		return r, errors.New("name, rule, path and message are all required")
	}
	r = rule{name: w.Name, message: w.Message, justWarning: w.JustWarning}
	if r.path, err = parsePath(w.Path); err != nil {
		return r, err
	}
	if w.Valid != "" {
		if r.valid, err = parsePath(w.Valid); err != nil {
			return r, err
		}
	}
	switch w.Rule {
	case "integer":
		r.constraint, err = parseInterval(w.Min, w.Max, valueMeasure)
	case "string":
		r.constraint, err = parseInterval(w.MinLength, w.MaxLength, lengthMeasure)
	case "enum":
		r.constraint, err = parseEnum(w.Values)
	case "regex":
		r.constraint, err = parsePattern(w.Regex, work)
	default:
		err = fmt.Errorf("the type %s is not integer, string, enum or regex", quote(w.Rule))
	}
	return r, err
}
