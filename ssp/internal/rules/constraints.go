package rules

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

const (
	maxRegexBytes = 1024
	maxRegexSize  = 4096
)

// constraint is what one type of rule demands.
type constraint interface {
	// bind resolves the arguments that are paths.
	bind(*subject) (test, error)
}

// test returns the demand that a value fails, such as "must be at least 2", or nothing.
type test func(value any) (unmet string, err error)

// argument is a literal, unless it has a path.
type argument struct {
	literal any
	path    *path
}

func parseArgument(literal any) (a argument, err error) {
	if text, _ := literal.(string); strings.HasPrefix(text, pathPrefix) {
		a.path, err = parsePath(text)
		return a, err
	}
	return argument{literal: literal}, nil
}

func resolve[T any](s *subject, a argument, as func(any) (T, error)) (result T, err error) {
	value := a.literal
	if a.path != nil {
		if value, err = s.one(a.path); err != nil {
			return result, err
		}
	}
	return as(value)
}

// measure turns a value into the number that an interval bounds.
type measure struct {
	of   func(any) (int64, error)
	unit string
}

var (
	valueMeasure  = measure{of: asInteger}
	lengthMeasure = measure{unit: " bytes long", of: func(value any) (int64, error) {
		text, err := asText(value)
		return int64(len(text)), err
	}}
)

// interval is an integer rule or a string rule.
type interval struct {
	min, max argument
	measure  measure
}

func parseInterval(lower, upper json.RawMessage, m measure) (i interval, err error) {
	i.measure = m
	if i.min, err = parseBound(lower, -math.MaxInt64); err != nil {
		return i, err
	}
	i.max, err = parseBound(upper, math.MaxInt64)
	return i, err
}

func parseBound(raw json.RawMessage, unset int64) (argument, error) {
	text := string(raw) // A number stays text, which keeps all its digits.
	if text == "" || text == "null" {
		return argument{literal: unset}, nil
	}
	if raw[0] == '"' {
		if err := json.Unmarshal(raw, &text); err != nil {
			return argument{}, err
		}
	}
	bound, err := parseArgument(text)
	if err == nil && bound.path == nil {
		bound.literal, err = asInteger(text)
	}
	return bound, err
}

func (i interval) bind(s *subject) (test, error) {
	lower, err := resolve(s, i.min, asInteger)
	if err != nil {
		return nil, err
	}
	upper, err := resolve(s, i.max, asInteger)
	if err != nil {
		return nil, err
	}
	return func(value any) (string, error) {
		switch n, err := i.measure.of(value); {
		case err != nil:
			return "", err
		case n < lower:
			return fmt.Sprintf("must be at least %d%s", lower, i.measure.unit), nil
		case n > upper:
			return fmt.Sprintf("must be at most %d%s", upper, i.measure.unit), nil
		default:
			return "", nil
		}
	}, nil
}

type enum []argument

func parseEnum(values []string) (e enum, err error) {
	if len(values) == 0 || len(values) > maxEnumValues {
		return nil, fmt.Errorf("an enum needs from 1 to %d values", maxEnumValues)
	}
	e = make(enum, len(values))
	for i, value := range values {
		if e[i], err = parseArgument(value); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e enum) bind(s *subject) (test, error) {
	var allowed, quoted []string
	for _, a := range e {
		text, err := resolve(s, a, asText)
		if err != nil {
			return nil, err
		}
		allowed, quoted = append(allowed, text), append(quoted, quote(text))
	}
	demand := "must be one of " + shorten(strings.Join(quoted, ", "))
	return func(value any) (string, error) {
		text, err := s.read(value, len(allowed))
		if err != nil || slices.Contains(allowed, text) {
			return "", err
		}
		return demand, nil
	}, nil
}

type pattern struct {
	text  string
	regex *regexp.Regexp
	size  int
}

func parsePattern(text string, work *budget) (p pattern, err error) {
	if text == "" || len(text) > maxRegexBytes {
		return p, fmt.Errorf("a regex needs from 1 to %d bytes", maxRegexBytes)
	}
	if !work.affords(parseCost(text)) {
		return p, errRegexTooCostly
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return p, errors.New(printable(err.Error()))
	}
	p.size = expandedSize(tree)
	if p.size > maxRegexSize {
		return p, fmt.Errorf("the regex %s repeats too much", quote(text))
	}
	if !work.affords(p.size * workPerInstruction) {
		return p, errRegexTooCostly
	}
	// For a regex that starts with ^, Go builds a faster program with a copy of each class for each repeat,
	// which can take 10 MB. The empty group prevents that, and does not change what matches.
	p.text = text
	p.regex, err = regexp.Compile("()" + text)
	return p, err
}

// expandedSize estimates the length of the compiled program, in which x{1000} is written out.
func expandedSize(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, sub := range tree.Sub {
		size += expandedSize(sub)
	}
	if tree.Op == syntax.OpRepeat {
		size *= max(tree.Min, tree.Max, 1)
	}
	return size
}

func (p pattern) bind(s *subject) (test, error) {
	demand := "must match " + quote(p.text)
	return func(value any) (string, error) {
		text, err := s.read(value, p.size*bytesPerWork/stepsPerWork)
		if err != nil || p.regex.MatchString(text) {
			return "", err
		}
		return demand, nil
	}, nil
}

// read returns a value as text, and pays for going over it so many times.
func (s *subject) read(value any, times int) (string, error) {
	text, err := asText(value)
	if err != nil {
		return "", err
	}
	return text, s.spend(times * (len(text) + 1) / bytesPerWork)
}
