package schemas

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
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
	misspelt := strings.ToLower(names[len(names)-1])
	best, limit := "", len(misspelt)/4+2
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if d := editDistance(misspelt, strings.ToLower(name)); d < limit {
			best, limit = fmt.Sprintf("; did you mean %s?", name), d
		}
	}
	return best
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
