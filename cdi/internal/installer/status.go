package installer

import (
	"cmp"
	"slices"
	"time"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
)

const reasonDeployed = "DeployCompleted"

// observation is what a pass that installs has found.
type observation struct {
	crds  []crdReport
	crons []cdiv1.DataImportCron
	// settingsFault and settingsContests are about the CDIConfig and the StorageProfiles.
	settingsFault    *stub.Cause
	settingsContests []string
	// uninstallBlocker is set while the resource is being deleted, but must not go yet.
	uninstallBlocker *stub.Cause
	// notices are further conditions, which have no bearing on health.
	notices []api.Condition
}

// health is a status without versions and timestamps. A nil cause means that all is well in that respect.
type health struct {
	phase                              api.Phase
	unavailable, progressing, degraded *stub.Cause
	contests                           []string
	notices                            []api.Condition
}

func installedStatus(stored cdiv1.CDIStatus, seen observation, version string, now time.Time) cdiv1.CDIStatus {
	// One message for all the CRDs, so that an install does not write once for each.
	underWay := stub.Because("DeployStarted", "Waiting for the API server to serve the CRDs")
	upgrading := stored.ObservedVersion != "" && stored.ObservedVersion != version
	if upgrading {
		underWay.Reason = "UpgradeStarted"
	}

	var unavailable, waiting, faults []*stub.Cause
	for _, crd := range seen.crds {
		faults = append(faults, crd.fault)
		if !crd.usable {
			unavailable = append(unavailable, cmp.Or(crd.fault, crd.waiting, underWay))
		}
		if !crd.usable && crd.fault == nil {
			waiting = append(waiting, cmp.Or(crd.waiting, underWay))
		}
	}
	h := health{unavailable: join(unavailable...), progressing: join(waiting...), degraded: join(append(faults, seen.settingsFault)...), contests: seen.contests()}
	h.notices = seen.notices
	if h.degraded != nil {
		h.progressing = nil // Progressing and Degraded together would pass for a normal upgrade.
	}

	switch {
	case h.unavailable == nil && h.degraded == nil:
		h.phase, stored.ObservedVersion = api.PhaseDeployed, version
	case h.degraded != nil:
		h.phase = api.PhaseError
	case upgrading:
		h.phase = api.PhaseUpgrading
	default:
		h.phase = api.PhaseDeploying
	}
	if seen.uninstallBlocker != nil {
		h.phase, h.degraded = api.PhaseDeleting, join(seen.uninstallBlocker, h.degraded)
	}
	return h.status(stored, version, now)
}

func refusedStatus(stored cdiv1.CDIStatus, why *stub.Cause, version string, now time.Time) cdiv1.CDIStatus {
	return health{phase: api.PhaseError, unavailable: why, degraded: why}.status(stored, version, now)
}

func uninstallingStatus(stored cdiv1.CDIStatus, remaining []string, failure error, version string, now time.Time) cdiv1.CDIStatus {
	h := health{phase: api.PhaseDeleting, unavailable: stub.Because("Uninstalling", "The CDI stub is being uninstalled")}
	h.progressing = h.unavailable
	if len(remaining) > 0 {
		h.progressing = stub.Because("Uninstalling", "%s", conditions.Summarize(remaining))
	}
	if failure != nil {
		h.degraded = stub.Because("UninstallFailed", "%v", failure)
	}
	return h.status(stored, version, now)
}

func (h health) status(stored cdiv1.CDIStatus, version string, now time.Time) cdiv1.CDIStatus {
	deployed := stub.Because(reasonDeployed, "The CDI stub serves its API. It copies no data")
	fine := &stub.Cause{Reason: "AsExpected"}
	return cdiv1.CDIStatus{
		Phase:           h.phase,
		OperatorVersion: version, TargetVersion: version, ObservedVersion: stored.ObservedVersion,
		Conditions: conditions.Settle(stored.Conditions, append([]api.Condition{
			cmp.Or(h.unavailable, deployed).Condition(conditions.Available, h.unavailable == nil),
			cmp.Or(h.progressing, fine).Condition(conditions.Progressing, h.progressing != nil),
			cmp.Or(h.degraded, fine).Condition(conditions.Degraded, h.degraded != nil),
			apply.ContestCondition(h.contests),
		}, h.notices...), now),
	}
}

// contests returns the fights over the CRDs and the settings, and relays those that crons report.
func (seen observation) contests() []string {
	contests := slices.Clone(seen.settingsContests)
	for _, crd := range seen.crds {
		if crd.contest != nil {
			contests = append(contests, crd.contest.String())
		}
	}
	for _, cron := range seen.crons {
		if conditions.IsTrue(cron.Status.Conditions, conditions.OwnershipContested) && !stub.Deleting(&cron) {
			contests = append(contests, conditions.Find(cron.Status.Conditions, conditions.OwnershipContested).Message)
		}
	}
	slices.Sort(contests) // A cache lists in no fixed order.
	return contests
}

// join returns the first reason with every distinct message, or nil if there is no cause.
func join(causes ...*stub.Cause) *stub.Cause {
	var messages []string
	for _, cause := range causes {
		if cause != nil && !slices.Contains(messages, cause.Message) {
			messages = append(messages, cause.Message)
		}
	}
	if len(messages) == 0 {
		return nil
	}
	return &stub.Cause{Reason: cmp.Or(causes...).Reason, Message: conditions.Summarize(messages)}
}
