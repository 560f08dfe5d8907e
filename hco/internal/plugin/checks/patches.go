package checks

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/model/component"
)

// checkPatches covers the overrides too. It goes by the plugin's own rendering, so a newer plugin finds what its release would break.
func checkPatches(seen Observation) (results []Result) {
	problems := component.Validate(seen.input)
	for _, c := range component.All {
		own := slices.DeleteFunc(slices.Clone(problems), func(problem *field.Error) bool { return !c.IsAbout(problem) })
		if len(own) > 0 || c.IsCustomized(seen.input.HyperConverged) {
			results = append(results, checkPatch(seen, c, own)...)
		}
	}
	return results
}

func checkPatch(seen Observation, c component.Component, problems field.ErrorList) (results []Result) {
	what := "the patch of " + c.Kind
	if c.Override(seen.input.HyperConverged) != nil {
		what = "the override of " + c.Kind
	}
	if seen.nodes.err != nil {
		return []Result{unread("the Nodes, on which "+what+" may build", seen.nodes.err)}
	}
	for _, problem := range problems {
		culprit, where := "patch", "annotation "+c.PatchAnnotation
		if problem.Field == c.OverridePath().String() {
			culprit, where = "override", problem.Field
		}
		results = append(results, result(Failed, "the %s of %s does not apply in Keelson %s: %s", culprit, c.Kind, seen.skew.Plugin, problem.Detail).
			withFix("correct or remove the HyperConverged's %s; 'kubectl hco render' shows what it changes", where))
	}
	if _, isRead := seen.input.Schemas[c.Kind]; len(results) == 0 && !isRead {
		return []Result{result(Unknown, "%s applies, but its CRD is not at hand to check the result", what)}
	}
	return orPassed(results, "%s applies", what)
}
