package component

import (
	"slices"

	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/goldenimages"
	ssprender "keelson.dev/hco/internal/model/render/ssp"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

// Validate returns all that keeps any component from being rendered, or is sure to fail later, each once.
func Validate(in settings.Input) field.ErrorList {
	_, badNamespace := ssprender.TemplatesNamespace(in)
	all := slices.Concat(goldenimages.Validate(in.HyperConverged), badNamespace,
		checkNodeSelector("infra", in.Spec.Infra), checkNodeSelector("workloads", in.Spec.Workloads))
	for _, c := range All {
		spec, problems := c.Spec(in)
		// A bad patch or override is named even beside other problems, or the edit that mends those would be refused for it.
		_, badPatch := c.customized(spec, in)
		all = slices.Concat(all, c.undecodable(in), problems, badPatch)
	}

	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(problem *field.Error) bool {
		repeated := seen[problem.Error()]
		seen[problem.Error()] = true
		return repeated
	})
}

// checkNodeSelector finds the labels that the components' resources admit, and no pod can have.
func checkNodeSelector(name string, placement hcov1.Placement) field.ErrorList {
	return metavalidation.ValidateLabels(api.OrZero(placement.NodePlacement).NodeSelector, settings.SpecPath.Child(name, "nodePlacement", "nodeSelector"))
}
