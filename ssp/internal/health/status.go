package health

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// The reasons that move each condition, gravest first.
//
// Missing CRDs do not degrade: every install starts that way, since CDI comes up beside SSP.
var (
	unavailable = []finding.Reason{NotServed, Duplicate, Deleting, finding.InvalidSpec, CRDsMissing, finding.DeployFailed, finding.Waiting}
	progressing = []finding.Reason{
		Deleting, CRDsMissing, finding.DeployFailed, finding.Waiting, WaitingForCDI, finding.RequestFailed, RollingOut, finding.Removing, Paused,
	}
	degraded = []finding.Reason{
		NotServed, Duplicate, finding.InvalidSpec, finding.DeployFailed, RolloutFailed, finding.RequestFailed, finding.WatchFailed,
		finding.StatusRefused, finding.KeptDeleted, InvalidTemplate, finding.InTheWay,
	}
)

const (
	reasonAsExpected = "AsExpected"
	pausedMessage    = "Nothing is deployed or repaired until the pause ends"
)

// Status returns the status that ssp should have. It equals the stored one unless something has changed.
func Status(ssp *sspv1.SSP, report Report, version string, now time.Time) sspv1.SSPStatus {
	stored := ssp.Status
	unfinished := report.Idle || report.Findings.Has(finding.Conflict) && !isDeployed(ssp, version)
	if unfinished && !report.Findings.Has(degraded...) {
		// The next pass is moments away, and will know more. Only a new resource cannot wait for it.
		if len(stored.Conditions) > 0 {
			return stored
		}
		report.Findings = append(slices.Clip(report.Findings), finding.New(finding.Waiting, "The first deployment is under way"))
	}

	var next sspv1.SSPStatus
	if report.Paused {
		next = whilePaused(ssp, report, version)
	} else {
		next = whileWorking(ssp, report, version)
	}
	next.OperatorVersion, next.TargetVersion = version, version
	next.Conditions = conditions.Settle(stored.Conditions, slices.Concat(next.Conditions, notices(ssp, report)), now)
	return storable(stored, next)
}

// storable returns the stored status if next would be stored as the same. Upstream's CRD drops status.failedCrons.
func storable(stored, next sspv1.SSPStatus) sspv1.SSPStatus {
	pruned := next
	if pruned.FailedCrons = nil; equality.Semantic.DeepEqual(stored, pruned) {
		return stored
	}
	return next
}

// notices returns the conditions that are present only while they have something to say.
func notices(ssp *sspv1.SSP, report Report) []api.Condition {
	all := slices.Concat(report.Notices, conditions.Warnings(Warnings(ssp.Spec)))
	if len(report.Off) > 0 {
		all = append(all, conditions.New(sspv1.ConditionOperandsOff, true, "NotApplicable", strings.Join(report.Off, "; ")))
	}
	return all
}

func isDeployed(ssp *sspv1.SSP, version string) bool {
	status := ssp.Status
	return status.Phase == api.PhaseDeployed && status.ObservedGeneration == ssp.Generation && status.ObservedVersion == version
}

func whileWorking(ssp *sspv1.SSP, report Report, version string) sspv1.SSPStatus {
	lacking := unavailable
	if !conditions.IsTrue(ssp.Status.Conditions, conditions.Available) {
		// A failed request is no evidence of an outage, but neither is it evidence that one has ended.
		// Nor is a first deployment over before it has its crons.
		lacking = append(slices.Clip(lacking), finding.RequestFailed, WaitingForCDI)
	}
	underWay := progressing
	onlyImages := onlyImagesDegraded(report.Findings)
	if report.Findings.Has(degraded...) && !onlyImages {
		// Progressing and Degraded together mean a normal rollout, to HCO as to KubeVirt and CDI.
		underWay = []finding.Reason{Deleting}
	}
	status := sspv1.SSPStatus{
		Phase:              phase(report, ssp.Status.ObservedVersion, version),
		ObservedGeneration: ssp.Generation,
		ObservedVersion:    ssp.Status.ObservedVersion,
		FailedCrons:        failedCrons(report.Findings),
		Conditions: []api.Condition{
			report.condition(conditions.Available, true, lacking),
			report.condition(conditions.Progressing, false, underWay),
			report.condition(conditions.Degraded, false, degraded),
			report.Findings.ContestCondition(),
		},
	}
	if onlyImages {
		status.Conditions = append(status.Conditions, conditions.New(sspv1.ConditionOnlyImagesDegraded, true, "FailedCrons", "See status.failedCrons"))
	}
	if status.Phase == api.PhaseDeployed {
		status.ObservedVersion = version
	}
	return status
}

// whilePaused reports health as it is now, but claims no new generation or version, since nothing of those is deployed.
func whilePaused(ssp *sspv1.SSP, report Report, version string) sspv1.SSPStatus {
	stored := ssp.Status
	for _, cron := range stored.FailedCrons { // Only a write could tell whether one would still be refused.
		report.Findings = append(slices.Clip(report.Findings),
			finding.Finding{Reason: finding.Reason(cron.Reason), Part: cron.Namespace + "/" + cron.Name, Message: cron.Message})
	}
	status := whileWorking(ssp, report, version)
	status.Paused, status.ObservedGeneration, status.ObservedVersion = true, cmp.Or(stored.ObservedGeneration, ssp.Generation), stored.ObservedVersion

	if neverDeployed := stored.ObservedVersion == "" && !conditions.IsTrue(stored.Conditions, conditions.Available); neverDeployed {
		status.Phase = api.PhaseDeploying
		i := slices.IndexFunc(status.Conditions, func(c api.Condition) bool { return c.Type == conditions.Available })
		status.Conditions[i] = conditions.New(conditions.Available, false, sspv1.ReasonPaused, pausedMessage)
	}
	return status
}

func phase(report Report, deployedVersion, version string) api.Phase {
	switch {
	case report.Findings.Has(Deleting):
		return api.PhaseDeleting
	case report.Findings.Has(NotServed, Duplicate, finding.InvalidSpec):
		return api.PhaseError
	case !report.Findings.Has(progressing...):
		return api.PhaseDeployed
	case deployedVersion != "" && deployedVersion != version:
		return api.PhaseUpgrading
	default:
		return api.PhaseDeploying
	}
}

// condition has the value whenHealthy, unless a finding has one of the reasons. Then it names them all.
func (r *Report) condition(conditionType string, whenHealthy bool, reasons []finding.Reason) api.Condition {
	return r.Findings.With(reasons...).Condition(conditionType, whenHealthy, reasonAsExpected)
}
