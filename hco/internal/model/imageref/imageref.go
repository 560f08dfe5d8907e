// Package imageref takes apart the reference of a container image.
package imageref

import (
	"path"
	"strings"
)

// Tag returns the tag, or "" if there is none. A digest is no tag, and neither is the registry's port.
func Tag(image string) string {
	tagged, _, _ := strings.Cut(path.Base(image), "@")
	_, tag, _ := strings.Cut(tagged, ":")
	return tag
}

// Registry returns all that comes before the image's own name, or "".
func Registry(image string) string {
	registry, _ := path.Split(image)
	return strings.TrimSuffix(registry, "/")
}
