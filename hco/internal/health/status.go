package health

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/shared/api"
)

// Pass is everything that the status is derived from.
type Pass struct {
	component.Input
	Components []Observation
	// Crons is nil if they were not looked at, as during an uninstall.
	Crons *Crons
	// Blocker says why a requested uninstall has not begun.
	Blocker string
	// Notices are further conditions, which have no bearing on health.
	Notices []api.Condition
	Limits  Limits
	Now     time.Time
}

// Running returns the status of a HyperConverged whose components are being managed, and how soon it
// may change with no event: at the nearest deadline.
func Running(p Pass) (status hcov1.HyperConvergedStatus, recheck time.Duration) {
	status = p.baseStatus()
	s := summary{notices: p.notices()}
	allHealthy := true

	for _, o := range p.Components {
		status.RelatedObjects = append(status.RelatedObjects, p.remembered(o)...)
		v := p.judge(o)
		line := hcov1.ComponentStatus{Name: o.Kind, Version: v.version}
		p.startDeadline(&line, v.deadline)
		if limit, left, runs := p.Limits.running(line, p.Now); runs {
			recheck = earliest(recheck, left)
			if left == 0 {
				v.overdue(o, limit)
			}
		}
		line.State, line.Message = v.state()
		status.Components = append(status.Components, line)
		s.add(v)
		allHealthy = allHealthy && v.healthy()
	}

	// A fresh install has no older version. An upgrade, or a downgrade, shows the older one until it is over.
	version := cmp.Or(storedVersion(p.Status), p.OperatorVersion)
	if allHealthy {
		version = p.OperatorVersion
	} else if version != p.OperatorVersion {
		upgrading := finding{reasonUpgrading, fmt.Sprintf("moving from version %s to %s", version, p.OperatorVersion)}
		s.progressing = slices.Concat([]finding{upgrading}, s.progressing, s.failed, s.unavailable, s.degraded)
	}
	status.Versions = []hcov1.Version{{Name: hcov1.OperatorVersionName, Version: version}}

	if p.Blocker != "" {
		blocked := finding{hcov1.ReasonUninstallBlocked, p.Blocker}
		s.failed = slices.Insert(s.failed, 0, blocked)
		s.progressing = slices.Insert(s.progressing, 0, blocked)
	}
	return s.publish(status, p.HyperConverged, p.Now), recheck
}

// Misplaced returns the status of a HyperConverged that the operator does not serve.
func Misplaced(hc *hcov1.HyperConverged, namespace string, now time.Time) hcov1.HyperConvergedStatus {
	invalid := []finding{{reasonInvalidRequest, fmt.Sprintf(
		"this HyperConverged is ignored: the operator serves only %s in the namespace %s", hcov1.Name, namespace)}}
	s := summary{failed: invalid, unavailable: invalid}
	return s.publish(hcov1.HyperConvergedStatus{}, hc, now)
}

func storedVersion(status hcov1.HyperConvergedStatus) string {
	for _, v := range status.Versions {
		if v.Name == hcov1.OperatorVersionName {
			return v.Version
		}
	}
	return ""
}
