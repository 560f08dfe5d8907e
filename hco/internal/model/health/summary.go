package health

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

// The reasons that do not start with a component's kind.
const (
	reasonCompleted        = "ReconcileCompleted"
	reasonFailed           = "ReconcileFailed"
	reasonInvalidRequest   = "InvalidRequest"
	reasonDegraded         = "HCODegraded"
	reasonUpgrading        = "HCOUpgrading"
	reasonDeletionTimedOut = "DeletionTimedOut"
)

const allowUpgradeHint = "to upgrade anyway, annotate the HyperConverged " + hcov1.AnnotationAllowUpgrade + "=true"

// summary gathers the findings of all components.
type summary struct {
	failed, unavailable, progressing, degraded, notUpgradeable, contested, paused finding.List
	// notDeployed makes the stack Degraded, but leaves it available and upgradeable.
	notDeployed finding.List
	// stalled is set if waiting will not mend the findings.
	stalled bool

	notices []api.Condition
}

// newSummary starts with the findings that are about no one component.
func (p Pass) newSummary(notices []api.Condition) summary {
	own := p.Findings.Of("")
	s := summary{notices: notices, contested: own.With(finding.Contested)}
	for _, f := range own.With(finding.RequestFailed, finding.WatchFailed) {
		s.failed = append(s.failed, shownAs(reasonFailed, f))
	}
	// While a watch fails, whatever else the status says may be out of date.
	s.degraded = own.With(finding.WatchFailed, reasonUpstreamWebhooks)
	return s
}

func (s *summary) add(v verdict) {
	note := func(list *finding.List, f finding.Finding) {
		if f.Found() {
			*list = append(*list, f)
		}
	}
	note(&s.failed, v.failed)
	note(&s.unavailable, v.unavailable)
	note(&s.progressing, v.progressing)
	note(&s.progressing, v.heldBack)
	note(&s.degraded, v.degraded)
	note(&s.notUpgradeable, v.notUpgradeable)
	note(&s.contested, v.contested)
	note(&s.paused, v.paused)
}

// publish completes status with the conditions. Each takes its reason from its first finding, and its
// message from all of them.
func (s *summary) publish(status hcov1.HyperConvergedStatus, hc *hcov1.HyperConverged, now time.Time) hcov1.HyperConvergedStatus {
	var degradedStack finding.List
	for _, f := range s.degraded {
		degradedStack = append(degradedStack, shownAs(reasonDegraded, f))
	}
	unavailable := slices.Concat(s.unavailable, degradedStack)
	unready := slices.Concat(s.failed, s.degraded, s.progressing, s.unavailable, s.notDeployed)
	notUpgradeable := slices.Concat(s.notUpgradeable, s.progressing, degradedStack, s.failed, s.unavailable, s.paused)
	if len(notUpgradeable) > 0 {
		notUpgradeable = append(notUpgradeable, finding.New(reasonFailed, allowUpgradeHint))
	}

	summaries := kstatusConditions(unready, s.stalled)
	if paused := conditions.Find(s.notices, hcov1.ConditionPaused); len(unready) == 0 && paused.Status == metav1.ConditionTrue {
		summaries[0].Reason, summaries[0].Message = string(ReasonPaused), paused.Message // 'kubectl get' prints those of Ready.
	}

	status.ObservedGeneration = hc.Generation
	status.Conditions = conditions.SettleMeta(hc.Status.Conditions, slices.Concat([]api.Condition{
		condition(hcov1.ConditionReconcileComplete, true, s.failed),
		condition(hcov1.ConditionAvailable, true, unavailable),
		condition(hcov1.ConditionProgressing, false, s.progressing),
		condition(hcov1.ConditionDegraded, false, slices.Concat(s.degraded, s.notDeployed)),
		condition(hcov1.ConditionUpgradeable, true, notUpgradeable),
		s.contested.ContestCondition(),
	}, summaries, s.notices), hc.Generation, now)

	switch {
	case len(unavailable) > 0:
		status.SystemHealthStatus = hcov1.SystemHealthError
	case len(s.progressing)+len(s.failed)+len(s.paused)+len(s.notDeployed) > 0:
		status.SystemHealthStatus = hcov1.SystemHealthWarning
	default:
		status.SystemHealthStatus = hcov1.SystemHealthHealthy
	}
	return status
}

func condition(conditionType string, whenHealthy bool, findings finding.List) api.Condition {
	if len(findings) == 0 {
		return conditions.New(conditionType, whenHealthy, reasonCompleted, "")
	}
	first := findings[0]
	first.Message = strings.Join(messages(findings...), "; ")
	return first.Condition(conditionType, !whenHealthy)
}
