package checks

import (
	"slices"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/validation"
	"keelson.dev/shared/finding"
)

// unrendered is the result of a check that needs the components' specs. The check of the spec or of its patches has the cause.
var unrendered = []Result{result(Unknown, "this cannot be checked until the HyperConverged is valid")}

// checkSpec finds what the webhook would refuse or warn of, but for the patches.
func checkSpec(seen Observation) (results []Result) {
	if seen.assumed {
		return []Result{result(Unknown, "an empty HyperConverged is assumed").withFix("check your own with -f")}
	}
	in := seen.input
	for _, problem := range seen.wording.Problems(validation.Problems(in)) {
		if !slices.ContainsFunc(component.All, func(c component.Component) bool { return c.IsAbout(problem) }) {
			results = append(results, result(Failed, "%v", problem).withFix("%s", finding.Finding{Reason: finding.InvalidSpec}.Advice()))
		}
	}
	for _, warning := range seen.wording.Texts(validation.Warnings(in.HyperConverged)) {
		results = append(results, result(Warning, "%s", warning))
	}
	return orPassed(results, "the HyperConverged is valid")
}
