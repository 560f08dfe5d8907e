package manifest

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Objects returns all the objects of a file, of whichever kinds.
func Objects(from io.Reader) ([]*unstructured.Unstructured, error) {
	text, err := readText(from)
	if err != nil {
		return nil, err
	}
	objects, err := decodeAll(text)
	if err != nil {
		return nil, locate(text).explain(err)
	}
	return objects, nil
}

// readText takes UTF-8 or, with a byte order mark, UTF-16.
func readText(from io.Reader) ([]byte, error) {
	return io.ReadAll(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
}
