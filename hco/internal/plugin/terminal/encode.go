package terminal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"keelson.dev/shared/kube"
)

// JSON encodes a value with indentation. Whatever Text would spell out is escaped, so a parser reads the same value.
func JSON(value any) ([]byte, error) {
	encoded, err := json.MarshalIndent(value, "", "  ")
	return escape(encoded, func(r rune) (escaped string) {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04x`, unit)
		}
		return escaped
	}), err
}

// YAML does the same in YAML. yaml.Marshal fails on some control characters, and prints changes of direction as they are.
func YAML(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	text, err := yaml.JSONToYAML(escape(encoded, yamlEscape))
	if err != nil || !bytes.ContainsFunc(text, isActive) {
		return text, err
	}
	// An escape means something only between double quotes.
	var document yamlv3.Node
	if err := yamlv3.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	quoteActive(&document)
	var quoted bytes.Buffer
	encoder := yamlv3.NewEncoder(&quoted)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err = errors.Join(encoder.Encode(&document), encoder.Close())
	return escape(quoted.Bytes(), yamlEscape), err
}

// Documents gives each object a YAML document.
func Documents(objects ...*unstructured.Unstructured) (all []byte, _ error) {
	for _, obj := range objects {
		text, err := YAML(obj.Object)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be written as YAML: %w", kube.Name(obj.GetKind(), obj), err)
		}
		all = append(append(all, "---\n"...), text...)
	}
	return all, nil
}

func quoteActive(node *yamlv3.Node) {
	if strings.ContainsFunc(node.Value, isActive) {
		node.Style = yamlv3.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteActive(child)
	}
}

func yamlEscape(r rune) string { return fmt.Sprintf(`\U%08x`, r) }

// isActive reports whether a terminal may act on a character, other than by beginning a new line.
func isActive(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }

func escape(text []byte, spell func(rune) string) []byte {
	var out bytes.Buffer
	for _, r := range string(text) {
		if isActive(r) {
			out.WriteString(spell(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.Bytes()
}
