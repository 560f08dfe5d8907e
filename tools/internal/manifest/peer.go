package manifest

import (
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"keelson.dev/shared/download"
	"keelson.dev/shared/peers"
)

// ReadPeer returns the manifest in each file, or at each URL.
func ReadPeer(ctx context.Context, peer *peers.Peer, sources ...string) (manifests []peers.Manifest, _ error) {
	for _, source := range sources {
		objects, err := read(ctx, source)
		if err != nil {
			return nil, err
		}
		m, err := peer.ManifestOf(source, objects)
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, m)
	}
	return manifests, nil
}

func read(ctx context.Context, source string) (Manifest, error) {
	file, err := download.Open(ctx, source)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not a Kubernetes manifest: %w", source, err)
	}
	return m, nil
}

// parse takes what kubectl takes: YAML or JSON, also as a List, in UTF-8 or, with a byte order mark, UTF-16.
func parse(from io.Reader) (m Manifest, _ error) {
	const lookAhead = 4096
	decoder := yaml.NewYAMLOrJSONDecoder(transform.NewReader(from, unicode.BOMOverride(transform.Nop)), lookAhead)
	for {
		var document runtime.RawExtension
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil {
			return nil, err
		}
		if document.Raw == nil { // It has only comments.
			continue
		}
		decoded, err := runtime.Decode(unstructured.UnstructuredJSONScheme, document.Raw)
		if err != nil {
			return nil, errors.New("one of its documents is no object with a kind")
		}
		switch decoded := decoded.(type) {
		case *unstructured.Unstructured:
			m = append(m, decoded)
		case *unstructured.UnstructuredList:
			for i := range decoded.Items {
				m = append(m, &decoded.Items[i])
			}
		}
	}
}
