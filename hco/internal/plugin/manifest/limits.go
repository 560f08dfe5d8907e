package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a file, also once its YAML aliases are expanded. KubeVirt's own manifest has under 1 MiB.
const (
	maxBytes  = 8 << 20
	maxValues = 500_000
	// maxReported is how many mistakes, or repeated keys, are named.
	maxReported = 20
)

var (
	errTooLarge      = fmt.Errorf("it is larger than %d MiB, which is the limit", maxBytes>>20)
	errTooManyValues = fmt.Errorf("it has more than %d keys and values, which is the limit", maxValues)
	errExpands       = fmt.Errorf("its YAML aliases expand to more than %d MiB or %d keys and values, which are the limits", maxBytes>>20, maxValues)
)

// lineEnds are all the same to YAML, but kubectl's decoder misses a second document after a lone carriage return.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readText takes UTF-8 or, with a byte order mark, UTF-16. It refuses a file past the limits before anything expands it.
func readText(from io.Reader) ([]byte, source, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	length := len(text)
	text = []byte(lineEnds.Replace(string(text)))
	switch {
	case err != nil:
		return nil, source{}, err
	case length > maxBytes:
		return nil, source{}, errTooLarge
	case estimateValues(text) > maxValues:
		return nil, source{}, errTooManyValues
	}
	s, expanded := locate(text)
	hasAliases := bytes.ContainsRune(text, '&') && bytes.ContainsRune(text, '*')
	switch {
	case expanded.isTooLarge() && hasAliases:
		return nil, s, errExpands
	case expanded.isTooLarge():
		return nil, s, errTooManyValues
	case s.err != nil && hasAliases && !isJSON(text): // What cannot be measured must not be expanded.
		return nil, s, s.err
	}
	return text, s, nil
}

// estimateValues counts what separates or opens them. Parsing millions would take seconds, and most of a GiB.
func estimateValues(text []byte) (count int) {
	for _, mark := range []string{"\n", ",", "[", "{", "- - "} {
		count += bytes.Count(text, []byte(mark))
	}
	return count
}

func isJSON(text []byte) bool {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// size is that of YAML with its aliases expanded.
type size struct{ bytes, values int }

func (s size) isTooLarge() bool { return s.bytes > maxBytes || s.values > maxValues }

// add stops at the limits, which also ends an alias that holds itself.
func (s *size) add(document *yaml.Node) {
	for pending := []*yaml.Node{document}; len(pending) > 0 && !s.isTooLarge(); {
		node := pending[len(pending)-1]
		node = cmp.Or(node.Alias, node)
		s.bytes += len(node.Value)
		s.values += len(node.Content)
		pending = append(pending[:len(pending)-1], node.Content...)
	}
}
