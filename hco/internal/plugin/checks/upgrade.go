package checks

import (
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/install"
)

// checkUpgrade says what the plugin's release would do to the components, besides moving their version labels.
func checkUpgrade(seen Observation) (results []Result) {
	if !seen.skew.PluginIsNewer() {
		return nil
	}
	step := "the upgrade from " + seen.skew.Installed + " to " + seen.skew.Plugin
	for _, peer := range install.Peers {
		state := seen.components[peer.Kind].value
		if state.Ours == nil || state.definition == nil {
			continue
		}
		if running := component.Named(peer.Kind).Report(state.Ours).Version; peer.WouldMove(state.definition, running, seen.site()) {
			results = append(results, result(Warning, "'kubectl hco install' also moves %s from %s to %s, which restarts its pods",
				peer.Kind, running, peer.Default(seen.site())).
				withFix("to keep it, give --%s-version %s", peer.Name, running))
		}
	}
	switch {
	case seen.rendered.err != nil:
		return append(results, unrendered...)
	case seen.upgrade.err != nil:
		return append(results, unread("what "+step+" would change", seen.upgrade.err))
	case len(seen.upgrade.value.Changes) == 0:
		return append(results, result(Passed, "%s changes no setting of a component", step))
	}
	for _, consequence := range seen.upgrade.value.Consequences() {
		results = append(results, result(Warning, "%s %s", step, consequence))
	}
	return orPassed(results, "%s changes the components as shown below", step)
}
