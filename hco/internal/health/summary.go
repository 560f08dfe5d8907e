package health

import (
	"slices"
	"strings"
	"time"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
)

// The reasons that do not start with a component's kind.
const (
	reasonCompleted        = "ReconcileCompleted"
	reasonFailed           = "ReconcileFailed"
	reasonInvalidRequest   = "InvalidRequest"
	reasonDegraded         = "HCODegraded"
	reasonUpgrading        = "HCOUpgrading"
	reasonContested        = "FieldContested"
	reasonDeleting         = "Deleting"
	reasonDeletionTimedOut = "DeletionTimedOut"
)

const allowUpgradeHint = "to upgrade anyway, annotate the HyperConverged " + hcov1.AnnotationAllowUpgrade + "=true"

// summary gathers the findings of all components.
type summary struct {
	failed, unavailable, progressing, degraded, notUpgradeable, contested []finding

	notices []api.Condition
}

func (s *summary) add(v verdict) {
	note := func(list *[]finding, f finding) {
		if f.found() {
			*list = append(*list, f)
		}
	}
	note(&s.failed, v.failed)
	note(&s.unavailable, v.unavailable)
	note(&s.progressing, v.progressing)
	note(&s.degraded, v.degraded)
	note(&s.notUpgradeable, v.notUpgradeable)
	note(&s.contested, v.contested)
}

// publish completes status with the conditions. Each takes its reason from its first finding, and its
// message from all of them.
func (s *summary) publish(status hcov1.HyperConvergedStatus, hc *hcov1.HyperConverged, now time.Time) hcov1.HyperConvergedStatus {
	var degradedStack []finding
	for _, f := range s.degraded {
		degradedStack = append(degradedStack, finding{reasonDegraded, f.message})
	}
	unavailable := slices.Concat(s.unavailable, degradedStack)
	notUpgradeable := slices.Concat(s.notUpgradeable, s.progressing, degradedStack, s.failed, s.unavailable)
	if len(notUpgradeable) > 0 {
		notUpgradeable = append(notUpgradeable, finding{reasonFailed, allowUpgradeHint})
	}

	status.ObservedGeneration = hc.Generation
	status.Conditions = conditions.SettleMeta(hc.Status.Conditions, append([]api.Condition{
		condition(hcov1.ConditionReconcileComplete, true, s.failed),
		condition(hcov1.ConditionAvailable, true, unavailable),
		condition(hcov1.ConditionProgressing, false, s.progressing),
		condition(hcov1.ConditionDegraded, false, s.degraded),
		condition(hcov1.ConditionUpgradeable, true, notUpgradeable),
		apply.ContestCondition(messages(s.contested...)),
	}, s.notices...), hc.Generation, now)

	switch {
	case len(unavailable) > 0:
		status.SystemHealthStatus = hcov1.SystemHealthError
	case len(s.progressing) > 0 || len(s.failed) > 0:
		status.SystemHealthStatus = hcov1.SystemHealthWarning
	default:
		status.SystemHealthStatus = hcov1.SystemHealthHealthy
	}
	return status
}

func condition(conditionType string, whenHealthy bool, findings []finding) api.Condition {
	if len(findings) == 0 {
		return conditions.New(conditionType, whenHealthy, reasonCompleted, "")
	}
	return conditions.New(conditionType, !whenHealthy, findings[0].reason, strings.Join(messages(findings...), "; "))
}
