package checks

import (
	"cmp"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/decode"
)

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
	if len(results) == 0 {
		results = checkDropped(seen.input, c, state.value.schema)
	}
	return orPassed(results, "the patch of %s applies", c.Kind)
}

// checkDropped finds the patched fields that the CRD lacks. Nothing refuses those: the API server drops them.
func checkDropped(in settings.Input, c component.Component, crd *unstructured.Unstructured) (results []Result) {
	unpatched := in
	unpatched.HyperConverged = in.DeepCopy()
	delete(unpatched.Annotations, c.PatchAnnotation)
	before, errBefore := droppedFields(unpatched, c, crd)
	after, errAfter := droppedFields(in, c, crd)
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return []Result{result(Unknown, "cannot tell whether %s has the fields that its patch sets: %v", c.Kind, err)}
	}
	for _, path := range after {
		if !slices.Contains(before, path) {
			results = append(results, result(Warning, "the patch of %s sets %s, which its CRD lacks, so that has no effect", c.Kind, path).
				withFix("correct or remove the HyperConverged's annotation %s", c.PatchAnnotation))
		}
	}
	return results
}

func droppedFields(in settings.Input, c component.Component, crd *unstructured.Unstructured) ([]string, error) {
	rendered, err := c.Render(in)
	if err != nil {
		return nil, err
	}
	typed, _ := decode.Resource[apiextensionsv1.CustomResourceDefinition](crd)
	stated, err := apihelpers.GetSchemaForVersion(typed, c.Version)
	if err != nil {
		return nil, err
	}
	var props apiextensions.JSONSchemaProps
	// The API server admits no version without a schema.
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(stated.OpenAPIV3Schema, &props, nil); err != nil {
		return nil, err
	}
	structural, err := schema.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	return pruning.PruneWithOptions(rendered.Object, structural, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}), nil
}

func isAboutPatch(c component.Component, problem *field.Error) bool {
	return problem.Field == settings.AnnotationsPath.Key(c.PatchAnnotation).String()
}
