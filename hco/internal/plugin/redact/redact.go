// Package redact reduces objects and text to what is known to be safe to share.
//
// It does not look for credentials, which can be anywhere and look like anything. A string in an object stays only if its field
// is on an allow-list, and a word in a message only if it is plain or one of the cluster's names. What is taken out of
// an object is taken out of all text too, since messages and logs quote their input.
package redact

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Mark stands in for what was taken out.
const Mark = "REDACTED"

// The lengths between which a value is looked for in text. A shorter one would match common words, and a longer one is quoted in parts.
const (
	minSecretBytes = 6
	maxSecretBytes = 256
)

// Vocabulary collects what the cluster's objects hold. It is safe for concurrent use, and its zero value is empty.
type Vocabulary struct {
	mu            sync.Mutex
	safe, unknown sets.Set[string]
}

// Learn notes the strings of an object, and leaves it as it is.
func (v *Vocabulary) Learn(content map[string]any) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.safe == nil {
		v.safe, v.unknown = sets.New[string](), sets.New[string]()
	}
	walker{readOnly: true, visit: func(c class, value string) string {
		switch c {
		case name:
			v.safe.Insert(value)
		case address, image:
			kept, dropped := reduceAddress(c, value)
			v.safe.Insert(kept)
			v.unknown.Insert(dropped...)
		case unlisted:
			v.unknown.Insert(partsOf(value)...)
		case prose:
		}
		return value
	}}.object(field{}, content)
}

// Redactor returns one that goes by all that has been learned.
func (v *Vocabulary) Redactor() *Redactor {
	v.mu.Lock()
	defer v.mu.Unlock()
	r := &Redactor{names: v.safe.Clone(), words: sets.New[string]()}
	for value := range v.safe {
		r.words.Insert(wordPattern.FindAllString(value, -1)...)
	}
	var secrets []string
	for value := range v.unknown {
		if len(value) >= minSecretBytes && len(value) <= maxSecretBytes && !r.words.HasAll(wordPattern.FindAllString(value, -1)...) {
			secrets = append(secrets, value)
		}
	}
	// The replacer takes the first that matches, and one secret may begin with another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret, Mark)
	}
	r.secrets = strings.NewReplacer(pairs...)
	return r
}

// Redactor reduces objects and text.
type Redactor struct {
	// names are the strings in the objects' safe fields, and words are their parts.
	names, words sets.Set[string]
	secrets      *strings.Replacer
}

// Object redacts the JSON form of an object in place.
func (r *Redactor) Object(content map[string]any) {
	walker{visit: func(c class, value string) string {
		switch {
		case c == name:
			return value
		case c == address, c == image:
			kept, _ := reduceAddress(c, value)
			return kept
		case c == prose:
			return r.Text(value)
		case r.names.Has(value):
			return value
		}
		return Mark
	}}.object(field{}, content)
}

// partsOf returns an unlisted value, and the parts of it that a message may quote by themselves.
func partsOf(value string) []string {
	parts := []string{value}
	for _, match := range assignment.FindAllStringSubmatch(value, -1) {
		parts = append(parts, match[1])
	}
	for _, found := range addressInText.FindAllString(value, -1) {
		_, dropped := reduceAddress(address, found)
		parts = append(parts, dropped...)
	}
	return parts
}
