package checks

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/shared/api"
)

// checkKubeVirtUpgrade says what another release of KubeVirt brings, and what it does to the running machines.
func checkKubeVirtUpgrade(seen Observation) (results []Result) {
	c, state := component.Named(component.KubeVirtKind), seen.components[component.KubeVirtKind].value
	if state.Ours == nil || state.definition == nil {
		return nil
	}
	running, target := c.Report(state.Ours).Version, api.OrZero(seen.target)
	if seen.target == nil && install.KubeVirt.WouldMove(state.definition, running, seen.site()) {
		target.Version = install.KubeVirt.Default(seen.site())
	}
	if running == "" || target.Version == "" || target.Version == running {
		return nil
	}
	if err := install.KubeVirt.CheckUpgrade(running, target.Version); err != nil {
		return []Result{result(Failed, "%v", err)}
	}
	in := kubevirt.AtVersion(seen.input, target.Version)
	current, currentErr := c.Render(seen.input) // What an edit of the HyperConverged changes is not the release's doing.
	wanted, wantedErr := c.Render(in)
	if currentErr != nil || wantedErr != nil {
		return unrendered
	}

	step := "KubeVirt " + target.Version
	before, after := kubevirt.EnabledGates(preview.Spec(current), seen.input), kubevirt.EnabledGates(preview.Spec(wanted), in)
	if added := sets.List(after.Difference(before)); len(added) > 0 {
		results = append(results, result(Warning, "%s turns on the feature gates %s", step, strings.Join(added, ", ")))
	}
	if removed := sets.List(before.Difference(after).Delete(kubevirt.RetiredGates...)); len(removed) > 0 {
		results = append(results, result(Warning, "%s turns off the feature gates %s", step, strings.Join(removed, ", ")))
	}
	results = orPassed(results, "%s has the same feature gates on as %s", step, running)
	if images := target.Pulls(seen.virtOperator.value.Image, after); len(images) > 0 {
		results = append(results, result(Passed, "%s pulls %s", step, strings.Join(images, ", ")))
	}
	if unlisted := target.Unlisted(after); unlisted != "" {
		results = append(results, result(Warning, "%s", unlisted))
	}
	return append(results, seen.checkUpdates(step, wanted)...)
}

func (seen Observation) checkUpdates(step string, wanted *unstructured.Unstructured) []Result {
	if seen.fleet.err != nil {
		return []Result{unread("which machines "+step+" would move", seen.fleet.err)}
	}
	upgrade := machines.Upgrade{Methods: machines.SettingsOf(wanted).Updates.WorkloadUpdateMethods, NewLauncher: true}
	return machineResults(step, machines.Predict(seen.fleet.value, upgrade))
}

// machineResults warns of all but a migration, which no guest notices.
func machineResults(subject string, outcomes machines.Outcomes) (results []Result) {
	for _, group := range preview.MachinesOf(outcomes) {
		r := result(Warning, "%s %s", subject, group)
		switch group.Fate {
		case machines.Moves:
			r.Verdict = Passed
		case machines.StaysBehind:
			r = r.withFix("they keep running; restart each afterwards, when that suits its owner")
		default:
		}
		results = append(results, r)
	}
	return results
}
