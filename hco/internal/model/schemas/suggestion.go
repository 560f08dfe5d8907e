package schemas

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"keelson.dev/hco/internal/model/served"
)

// suggestion names the known field that is nearest to the last one of a path, if any is near.
func suggestion(s *schema.Structural, path string) string {
	names := strings.Split(path, ".")
	for _, name := range names[:len(names)-1] {
		name, _, _ = strings.Cut(name, "[")
		next := s.Properties[name]
		s = &next
		if s.Items != nil {
			s = s.Items
		}
	}
	return served.Suggestion(names[len(names)-1], slices.Collect(maps.Keys(s.Properties)))
}
