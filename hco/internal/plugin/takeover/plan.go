package takeover

import (
	"context"
	"fmt"

	"keelson.dev/hco/internal/plugin/steps"
)

// Plan is what a run will do.
type Plan struct {
	Steps []steps.Step
	// Diff is what changes in the HyperConverged and in its components.
	Diff string
	// Warnings are for the user to act on.
	Warnings []string
}

// add leaves out a step that has no object to work on.
func (p *Plan) add(what string, list objects, do func(context.Context) error) {
	if len(list) > 0 {
		p.Steps = append(p.Steps, steps.Step{What: what, Details: list.names(), Do: do})
	}
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}
