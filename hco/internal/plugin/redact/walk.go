package redact

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
)

var (
	flagPattern  = regexp.MustCompile(`(?s)^(--[a-z][a-z-]*|-[a-z])(?:=(.*))?$`)
	indexPattern = regexp.MustCompile(`^(\d+|-)$`)
)

// walker passes each string of an object to visit, with its class, and puts the result in its place.
type walker struct {
	visit func(class, string) string
	// readOnly also visits the keys, and what an unlisted string holds in JSON.
	readOnly bool
}

func (w walker) object(at field, content map[string]any) {
	for key, value := range content {
		place := field{key: key, parent: at.key, siblings: content}
		if path, isPatch := content["path"].(string); isPatch && key == "value" && place.has("op") {
			place = placeOfPatch(path)
		}
		if w.readOnly {
			w.visit(name, key)
		}
		content[key] = w.value(place, value)
	}
}

// placeOfPatch returns the place at which a JSON patch puts its value.
func placeOfPatch(path string) field {
	keys := slices.DeleteFunc(strings.Split("/"+path, "/"), indexPattern.MatchString)
	return field{key: strings.ReplaceAll(keys[len(keys)-1], "~1", "/"), parent: keys[max(len(keys)-2, 0)]}
}

func (w walker) value(at field, value any) any {
	switch value := value.(type) {
	case map[string]any:
		w.object(at, value)
	case []any:
		for i, item := range value {
			value[i] = w.value(at, item)
		}
	case string:
		return w.text(at, value)
	case int64:
		return w.number(at, value, strconv.FormatInt(value, 10))
	case float64:
		return w.number(at, value, strconv.FormatFloat(value, 'f', -1, 64))
	}
	return value
}

func (w walker) number(at field, value any, digits string) any {
	if at.keepsNumber(digits) || w.visit(unlisted, digits) == digits {
		return value
	}
	return Mark
}

func (w walker) text(at field, value string) string {
	if flag := flagPattern.FindStringSubmatch(value); flag != nil && (at.key == "args" || at.key == "command") {
		return strings.TrimSuffix(value, flag[2]) + w.visit(field{key: flag[1]}.classOf(flag[2]), flag[2])
	}
	c := at.classOf(value)
	switch {
	case at.holdsSettings():
		if walked, ok := w.json(value); ok {
			return walked
		}
		c = unlisted
	case c == unlisted && w.readOnly:
		// A copy of an object, such as the last that was applied, holds former credentials. Its names are not thereby safe.
		secretsOnly := walker{readOnly: true, visit: func(c class, value string) string {
			if c != name {
				w.visit(c, value)
			}
			return value
		}}
		secretsOnly.json(value)
	}
	return w.visit(c, value)
}

// json walks an object or a list in a string. It is not ok for any other string.
func (w walker) json(text string) (walked string, ok bool) {
	var content any
	if !strings.ContainsAny(text, "{[") || json.Unmarshal([]byte(text), &content) != nil {
		return "", false
	}
	content = w.value(field{}, content)
	if w.readOnly {
		return text, true
	}
	encoded, err := json.Marshal(content)
	return string(encoded), err == nil
}
