package installer

import (
	"cmp"
	"time"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

// The installer's own reasons.
const (
	deployed         finding.Reason = "DeployCompleted"
	configError      finding.Reason = "ConfigError"
	crdTerminating   finding.Reason = "CRDTerminating"
	namesNotAccepted finding.Reason = "NamesNotAccepted"
	uninstallBlocked finding.Reason = "UninstallBlocked"
	uninstalling     finding.Reason = "Uninstalling"

	writeFailed = "WriteFailed"
)

// faults need somebody to act, and make the resource Degraded.
var faults = []finding.Reason{
	finding.InTheWay, namesNotAccepted, finding.DeployFailed, finding.RequestFailed, finding.KeptDeleted, finding.WatchFailed, finding.StatusRefused,
}

// observation is what a pass has found. A finding about a CRD has that CRD's name as its part.
type observation struct {
	findings finding.List
	// unusable names the CRDs that are not known to be both ours and served.
	unusable []string
	// notices are further conditions, which have no bearing on health.
	notices []api.Condition
}

// health is a status without versions and timestamps. An empty list means that all is well in that respect.
type health struct {
	phase                              api.Phase
	unavailable, progressing, degraded finding.List
}

func deriveStatus(stored cdiv1.CDIStatus, seen observation, version string, now time.Time) cdiv1.CDIStatus {
	var h health
	switch findings := seen.findings; {
	case findings.Has(finding.Conflict) && !findings.Has(faults...):
		return stored // The pass has left work to the next, which follows at once.
	case findings.Has(configError):
		h = health{phase: api.PhaseError, unavailable: findings.With(configError), degraded: findings.With(configError)}
	case findings.Has(uninstalling):
		h = uninstallHealth(findings)
	default:
		if h = installHealth(seen, stored.ObservedVersion != "" && stored.ObservedVersion != version); h.phase == api.PhaseDeployed {
			stored.ObservedVersion = version
		}
		if blockers := findings.With(uninstallBlocked); len(blockers) > 0 {
			h.phase, h.degraded = api.PhaseDeleting, append(blockers, h.degraded...)
		}
	}

	serving := finding.New(deployed, "The CDI stub serves its API. It copies no data")
	return cdiv1.CDIStatus{
		Phase:           h.phase,
		OperatorVersion: version, TargetVersion: version, ObservedVersion: stored.ObservedVersion,
		Conditions: conditions.Settle(stored.Conditions, append([]api.Condition{
			cmp.Or(h.unavailable.Join(), serving).Condition(conditions.Available, len(h.unavailable) == 0),
			h.progressing.Condition(conditions.Progressing, false, "AsExpected"),
			h.degraded.Condition(conditions.Degraded, false, "AsExpected"),
			seen.findings.ContestCondition(),
		}, seen.notices...), now),
	}
}

func installHealth(seen observation, upgrading bool) health {
	// All the CRDs share one message, so that an install does not write once for each.
	h, underWay := health{phase: api.PhaseDeploying}, finding.New("DeployStarted", "Waiting for the API server to serve the CRDs")
	if upgrading {
		h.phase, underWay.Reason = api.PhaseUpgrading, "UpgradeStarted"
	}
	for _, crd := range seen.unusable {
		own := seen.findings.Of(crd)
		h.unavailable = append(h.unavailable, cmp.Or(own.With(faults...).Join(), own.With(crdTerminating).Join(), underWay))
	}
	switch h.degraded = seen.findings.With(faults...); {
	case len(h.degraded) > 0:
		h.phase = api.PhaseError // Progressing stays False, since with Degraded it would pass for a normal upgrade.
	case len(h.unavailable) > 0:
		h.progressing = h.unavailable
	default:
		h.phase = api.PhaseDeployed
	}
	return h
}

func uninstallHealth(findings finding.List) health {
	h := health{phase: api.PhaseDeleting, unavailable: findings.With(uninstalling), degraded: findings.With(faults...)}
	remaining := cmp.Or(findings.With(crdTerminating).Join(), beingUninstalled)
	h.progressing = finding.List{{Reason: uninstalling, Message: remaining.Message}}
	if len(h.degraded) > 0 {
		h.degraded[0].ConditionReason = "UninstallFailed"
	}
	return h
}
