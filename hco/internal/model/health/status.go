package health

import (
	"cmp"
	"slices"
	"time"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/finding"
)

// Pass is everything that the status is derived from.
type Pass struct {
	settings.Input
	Components []Observation
	// Pauses are those in force.
	Pauses pause.List
	// Crons is nil if they were not looked at, as during an uninstall.
	Crons *Crons
	// Findings are all that the pass has recorded.
	Findings finding.List
	// Blocker says why a requested uninstall does not go on.
	Blocker finding.Finding
	// Notices are further conditions, which have no bearing on health.
	Notices []api.Condition
	Limits  Limits
	Now     time.Time
}

// Running returns the status of a HyperConverged whose components are being managed, and how soon it
// may change with no event: at the nearest deadline.
func Running(p Pass) (status hcov1.HyperConvergedStatus, recheck time.Duration) {
	status = p.baseStatus()
	s := p.newSummary(p.notices())
	if held := p.heldBack().Join(); held.Found() {
		s.notDeployed = finding.List{held}
	}
	allHealthy, overdue := true, false

	for _, o := range p.Components {
		o, imageFault := p.withoutImageFaults(o)
		v := p.judge(o)
		line := hcov1.ComponentStatus{Name: o.Kind, Version: v.version, PausedUntil: o.pausedUntil()}
		p.startDeadline(&line, v.deadline)
		if limit, left, runs := p.Limits.running(line, p.Now); runs {
			recheck = earliest(recheck, left)
			if left == 0 {
				v.overdue(o, limit)
				overdue = true
			}
		}
		s.add(v)
		allHealthy = allHealthy && v.healthy()
		if imageFault.Found() {
			s.notDeployed = append(s.notDeployed, imageFault)
		}
		if v.healthy() {
			v.degraded = imageFault // It shows in the component's line, but runs no deadline.
		}
		v.describe(&line)
		status.Components = append(status.Components, line)
	}

	s.notices = append(s.notices, p.pauseCondition(s.paused)...)

	// A fresh install has no older version. An upgrade, or a downgrade, shows the older one until it is over.
	version := cmp.Or(storedVersion(p.Status), p.OperatorVersion)
	if allHealthy {
		version = p.OperatorVersion
	} else if version != p.OperatorVersion {
		upgrading := finding.New(reasonUpgrading, "moving from version %s to %s", version, p.OperatorVersion)
		s.progressing = slices.Concat(finding.List{upgrading}, s.progressing, s.failed, s.unavailable, s.degraded, s.paused)
	}
	status.Versions = []hcov1.Version{{Name: hcov1.OperatorVersionName, Version: version}}

	var left time.Duration
	s.stalled, left = p.isStalled(s, overdue)
	s.block(p.Blocker, "nothing has been deleted")
	return s.publish(status, p.HyperConverged, p.Now), earliest(recheck, left)
}

func storedVersion(status hcov1.HyperConvergedStatus) string {
	for _, v := range status.Versions {
		if v.Name == hcov1.OperatorVersionName {
			return v.Version
		}
	}
	return ""
}
