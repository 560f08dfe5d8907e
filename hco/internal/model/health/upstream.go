package health

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

// The reasons that a takeover clears.
const (
	reasonUpstreamRunning  = "UpstreamRunning"
	reasonUpstreamWebhooks = "UpstreamWebhooks"
)

const takeOver = "see what it would do, and then run it: kubectl hco takeover --dry-run"

// StandingBack returns the status of a HyperConverged that upstream's operator still manages. That operator writes the
// status too, so all of it stays but for conditions of types that upstream leaves alone.
func StandingBack(hc *hcov1.HyperConverged, deployment string, now time.Time) hcov1.HyperConvergedStatus {
	why := finding.List{finding.New(reasonUpstreamRunning,
		"Keelson changes nothing while upstream's operator runs, as %s; 'kubectl hco takeover' replaces it", deployment)}
	own := append(kstatusConditions(why, true), condition(hcov1.ConditionStandingBack, false, why))
	status := hc.Status
	status.ObservedGeneration = hc.Generation // Upstream stores the same, and kstatus reads no condition until one of us has.
	status.Conditions = slices.Clone(status.Conditions)
	for _, c := range conditions.SettleMeta(status.Conditions, own, hc.Generation, now) {
		meta.SetStatusCondition(&status.Conditions, c)
	}
	return status
}

// RunByUpstream is about a stack that no operator of Keelson's has a part in.
func RunByUpstream(deployment string) finding.Finding {
	return finding.New(reasonUpstreamRunning, "upstream's HCO manages this stack, as %s, and Keelson does not", deployment).
		WithNext("check that this is the cluster that you mean; to move it to Keelson, " + takeOver)
}

// UpstreamWebhooks is about registrations that have outlived upstream's operator. It is empty if there are none.
func UpstreamWebhooks(names []string) finding.Finding {
	if len(names) == 0 {
		return finding.Finding{}
	}
	return finding.New(reasonUpstreamWebhooks, "upstream has left %s, which can refuse every edit and deletion of the HyperConverged; "+
		"'kubectl hco takeover' removes what upstream has left", strings.Join(names, " and "))
}
