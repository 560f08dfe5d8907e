package peers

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

// Moved returns the name of an image in another registry. Only the last part of its path stays.
func Moved(image, registry string) string {
	return strings.TrimSuffix(registry, "/") + "/" + path.Base(image)
}
