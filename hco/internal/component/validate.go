package component

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/settings"
)

// Validate returns all that keeps any component from being rendered, each once.
func Validate(in settings.Input) field.ErrorList {
	var all field.ErrorList
	seen := map[string]bool{}
	for _, c := range All {
		_, problems := c.renderSpec(in)
		for _, problem := range problems {
			if text := problem.Error(); !seen[text] {
				seen[text], all = true, append(all, problem)
			}
		}
	}
	return all
}
