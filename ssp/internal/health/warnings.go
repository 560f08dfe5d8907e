package health

import sspv1 "keelson.dev/ssp/api/v1beta3"

// Warnings names what the user has set that has no effect.
func Warnings(spec sspv1.SSPSpec) []string {
	const obsolete = " is deprecated and has no effect"
	var warnings []string
	for _, w := range []struct {
		set  bool
		text string
	}{
		{spec.CommonInstancetypes != nil, "spec.commonInstancetypes" + obsolete},
		{spec.TektonPipelines != nil, "spec.tektonPipelines" + obsolete},
		{spec.TektonTasks != nil, "spec.tektonTasks" + obsolete},
		{spec.FeatureGates != nil, "spec.featureGates" + obsolete},
		{spec.TokenGenerationService != nil && spec.TokenGenerationService.Enabled,
			"spec.tokenGenerationService.enabled has no effect: Keelson does not deploy the console proxy"},
	} {
		if w.set {
			warnings = append(warnings, w.text)
		}
	}
	return warnings
}
