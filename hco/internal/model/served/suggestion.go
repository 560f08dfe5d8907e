package served

import (
	"fmt"
	"slices"
	"strings"
)

// Suggestion returns the end of a message that names the nearest of the known names. It is "" if none is near.
func Suggestion(misspelt string, known []string) (suggestion string) {
	misspelt = strings.ToLower(misspelt)
	limit := len(misspelt)/4 + 2
	for _, name := range slices.Sorted(slices.Values(known)) {
		if d := editDistance(misspelt, strings.ToLower(name)); d < limit {
			suggestion, limit = fmt.Sprintf("; did you mean %s?", name), d
		}
	}
	return suggestion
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
