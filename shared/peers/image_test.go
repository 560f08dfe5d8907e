package peers

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParts(t *testing.T) {
	for image, want := range map[string][2]string{
		"operator":                                {"", ""},
		"registry.example:5000/operator":          {"registry.example:5000", ""},
		"registry.example/operator-2/operator:v1": {"registry.example/operator-2", "v1"},
		"registry.example/operator@sha256:ab":     {"registry.example", ""},
		"registry.example/operator:v1@sha256:ab":  {"registry.example", "v1"},
	} {
		assert.Equal(t, want, [2]string{ImageRegistry(image), ImageTag(image)}, image)
	}
}
