package component

import (
	"path"
	"strings"
)

// ImageTag returns the tag, or "" if there is none. A digest is no tag, and neither is the registry's port.
func ImageTag(image string) string {
	tagged, _, _ := strings.Cut(path.Base(image), "@")
	_, tag, _ := strings.Cut(tagged, ":")
	return tag
}

// ImageRegistry returns all that comes before the image's own name, or "".
func ImageRegistry(image string) string {
	registry, _ := path.Split(image)
	return strings.TrimSuffix(registry, "/")
}
