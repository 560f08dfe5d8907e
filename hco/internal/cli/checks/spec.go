package checks

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/convert"
	"keelson.dev/hco/internal/monitoring"
	"keelson.dev/hco/internal/settings"
	"keelson.dev/hco/internal/specwarnings"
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
	for _, problem := range seen.wording.Problems(slices.Concat(convert.Problems(in), component.Validate(in), monitoring.Validate(in))) {
		if !slices.ContainsFunc(component.All, func(c component.Component) bool { return isAboutPatch(c, problem) }) {
			results = append(results, result(Failed, "%v", problem).withFix("%s", finding.Finding{Reason: finding.InvalidSpec}.Advice()))
		}
	}
	for _, warning := range seen.wording.Texts(specwarnings.Of(in.HyperConverged)) {
		results = append(results, result(Warning, "%s", warning))
	}
	return orPassed(results, "the HyperConverged is valid")
}

// checkPatches goes by the plugin's own rendering, so a newer plugin finds a patch that its release would break.
func checkPatches(seen Observation) (results []Result) {
	problems := component.Validate(seen.input)
	for _, c := range component.All {
		own := slices.DeleteFunc(slices.Clone(problems), func(problem *field.Error) bool { return !isAboutPatch(c, problem) })
		if len(own) > 0 || c.PatchOperations(seen.input.HyperConverged) > 0 {
			results = append(results, checkPatch(seen, c, own)...)
		}
	}
	return results
}

func checkPatch(seen Observation, c component.Component, problems field.ErrorList) (results []Result) {
	if seen.nodes.err != nil {
		return []Result{unread("the Nodes, on which the patch of "+c.Kind+" may build", seen.nodes.err)}
	}
	state := seen.components[c.Kind]
	if state.err == nil && state.value.schema != nil {
		problems = append(problems, c.CheckPatch(seen.input, state.value.schema)...)
	}
	for _, problem := range problems {
		results = append(results, result(Failed, "the patch of %s does not apply in Keelson %s: %s", c.Kind, seen.skew.Plugin, problem.Detail).
			withFix("correct or remove the HyperConverged's annotation %s; 'kubectl hco render' shows what it patches", c.PatchAnnotation))
	}
	if len(results) == 0 && (state.err != nil || state.value.schema == nil) {
		return []Result{result(Unknown, "the patch of %s applies, but its CRD is not at hand to check the result", c.Kind)}
	}
	return orPassed(results, "the patch of %s applies", c.Kind)
}

func isAboutPatch(c component.Component, problem *field.Error) bool {
	return problem.Field == settings.AnnotationsPath.Key(c.PatchAnnotation).String()
}
