package checks

import (
	"strings"

	"keelson.dev/hco/internal/cli/preview"
)

// upgrade is what the plugin's release would do to the components, besides moving their version labels.
type upgrade struct {
	diff     string
	restarts []restart
}

// restart names the changed fields that a peer copies into its pods.
type restart struct {
	kind   string
	fields []string
}

func previewUpgrade(cluster preview.Cluster) (u upgrade, _ error) {
	changes, err := cluster.Changes()
	if err != nil {
		return u, err
	}
	for _, change := range changes {
		if change.Before == nil || change.After == nil {
			continue
		}
		before, _ := change.Before.Object["spec"].(map[string]any)
		after, _ := change.After.Object["spec"].(map[string]any)
		if fields := change.Restarts(before, after, cluster.Input); len(fields) > 0 {
			u.restarts = append(u.restarts, restart{change.Kind, fields})
		}
	}
	u.diff, err = cluster.Diff()
	return u, err
}

func checkUpgrade(seen Observation) (results []Result) {
	if !seen.skew.PluginIsNewer() {
		return nil
	}
	step := "the upgrade from " + seen.skew.Installed + " to " + seen.skew.Plugin
	switch {
	case seen.rendered.err != nil:
		return unrendered
	case seen.upgrade.err != nil:
		return []Result{unread("what "+step+" would change", seen.upgrade.err)}
	case seen.upgrade.value.diff == "":
		return []Result{result(Passed, "%s changes no setting of a component", step)}
	}
	for _, r := range seen.upgrade.value.restarts {
		results = append(results, result(Warning, "%s restarts the pods of %s, since it changes %s", step, r.kind, strings.Join(r.fields, ", ")))
	}
	return orPassed(results, "%s changes the components as shown below", step)
}
