package health_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
)

const version = "2.0.0"

var now = time.Unix(1e9, 0)

func fresh() *sspv1.SSP {
	ssp := &sspv1.SSP{}
	ssp.Generation = 1
	return ssp
}

func deployedAt(version string) *sspv1.SSP {
	ssp := fresh()
	ssp.Status = health.Status(ssp, health.Report{}, version, now.Add(-time.Hour))
	return ssp
}

func edited(ssp *sspv1.SSP) *sspv1.SSP {
	ssp.Generation++
	return ssp
}

func report(reasons ...finding.Reason) (r health.Report) {
	for _, reason := range reasons {
		r.Findings = append(r.Findings, finding.New(reason, "about %s", reason))
	}
	return r
}

// summary is a status without its words and times.
type summary struct {
	phase                            api.Phase
	available, progressing, degraded bool
	generation                       int64
	version                          string
}

func summarize(status sspv1.SSPStatus) summary {
	return summary{
		phase:       status.Phase,
		available:   conditions.IsTrue(status.Conditions, conditions.Available),
		progressing: conditions.IsTrue(status.Conditions, conditions.Progressing),
		degraded:    conditions.IsTrue(status.Conditions, conditions.Degraded),
		generation:  status.ObservedGeneration,
		version:     status.ObservedVersion,
	}
}

func TestStatus(t *testing.T) {
	healthy := summary{phase: api.PhaseDeployed, available: true, generation: 1, version: version}
	deploying := summary{phase: api.PhaseDeploying, progressing: true, generation: 1}

	for name, tc := range map[string]struct {
		ssp    *sspv1.SSP
		report health.Report
		want   summary
	}{
		"a clean first pass deploys":          {fresh(), report(), healthy},
		"missing CRDs do not degrade":         {fresh(), report(health.CRDsMissing), deploying},
		"a new resource gets conditions":      {fresh(), report(finding.Conflict), deploying},
		"a fight moves nothing":               {deployedAt(version), report(finding.Contested), healthy},
		"a repair in conflict moves nothing":  {deployedAt(version), report(finding.Conflict), healthy},
		"an edit in conflict is not observed": {edited(deployedAt(version)), report(finding.Conflict), healthy},
		"an edit while paused is not either":  {edited(deployedAt(version)), health.Report{Paused: true}, healthy},
		"nor is one that no pass began on":    {edited(deployedAt(version)), health.Report{Idle: true}, healthy},
		"a downgrade ends":                    {deployedAt("3.0.0"), report(), healthy},
		"an upgrade shows the old version until it ends": {
			deployedAt("1.0.0"), report(finding.Removing),
			summary{phase: api.PhaseUpgrading, available: true, progressing: true, generation: 1, version: "1.0.0"},
		},
		"users' mistakes block no upgrade": {
			deployedAt("1.0.0"), report(health.InvalidTemplate, finding.InTheWay),
			summary{phase: api.PhaseDeployed, available: true, degraded: true, generation: 1, version: version},
		},
		"a failed request is no outage": {
			deployedAt(version), report(finding.RequestFailed),
			summary{phase: api.PhaseDeploying, available: true, degraded: true, generation: 1, version: version},
		},
		"a failed request is no success": {
			fresh(), report(finding.RequestFailed),
			summary{phase: api.PhaseDeploying, degraded: true, generation: 1},
		},
		"a second resource is an error": {
			fresh(), report(health.Duplicate), summary{phase: api.PhaseError, degraded: true, generation: 1},
		},
		"paused from the start": {
			fresh(), health.Report{Paused: true}, summary{phase: api.PhaseDeploying, generation: 1},
		},
		"a pause hides no missing CRD": {
			deployedAt(version), health.Report{Paused: true, Findings: report(health.CRDsMissing).Findings},
			summary{phase: api.PhaseDeploying, progressing: true, generation: 1, version: version},
		},
		"a pause hides no failed rollout": {
			deployedAt(version), health.Report{Paused: true, Findings: report(health.RolloutFailed).Findings},
			summary{phase: api.PhaseDeployed, available: true, degraded: true, generation: 1, version: version},
		},
		"a repair that waits for a pause is no outage": {
			deployedAt("1.0.0"), health.Report{Paused: true, Findings: report(health.Paused).Findings},
			summary{phase: api.PhaseUpgrading, available: true, progressing: true, generation: 1, version: "1.0.0"},
		},
		"deleting": {
			edited(deployedAt(version)), report(health.Deleting),
			summary{phase: api.PhaseDeleting, progressing: true, generation: 2, version: version},
		},
	} {
		t.Run(name, func(t *testing.T) {
			status := health.Status(tc.ssp, tc.report, version, now)
			assert.Equal(t, tc.want, summarize(status))
			assert.Len(t, status.Conditions, 4)
			assert.Equal(t, tc.report.Paused, status.Paused)

			tc.ssp.Status = status
			assert.Equal(t, status, health.Status(tc.ssp, tc.report, version, now.Add(time.Hour)), "a second pass would write")
		})
	}
}

func TestConditionNamesEveryCauseOnceGravestFirst(t *testing.T) {
	status := health.Status(fresh(), report(finding.InTheWay, finding.DeployFailed, finding.InTheWay), version, now)

	degraded := conditions.Find(status.Conditions, conditions.Degraded)
	assert.Equal(t, "DeployFailed", degraded.Reason)
	assert.Equal(t, "about DeployFailed; about InTheWay", degraded.Message)
}

func TestFailedCronsThatTheCRDDropsAreNotWrittenAgain(t *testing.T) {
	failing := report(health.InvalidTemplate)
	failing.Findings[0].Part = "images/corp"
	ssp := deployedAt(version)
	ssp.Status = health.Status(ssp, failing, version, now)
	assert.Len(t, ssp.Status.FailedCrons, 1)

	ssp.Status.FailedCrons = nil
	assert.Equal(t, ssp.Status, health.Status(ssp, failing, version, now.Add(time.Hour)))
}

func TestFailedImagesAreToldApart(t *testing.T) {
	refused := finding.Finding{Reason: health.InvalidTemplate, Part: "ns/cron", Message: "over quota"}
	ssp := deployedAt(version)
	ssp.Status = health.Status(ssp, health.Report{Findings: finding.List{refused, refused}}, version, now)
	for _, status := range []sspv1.SSPStatus{ssp.Status, health.Status(ssp, health.Report{Paused: true}, version, now)} {
		assert.Equal(t, []sspv1.FailedCron{{Namespace: "ns", Name: "cron", Reason: "InvalidTemplate", Message: "over quota"}}, status.FailedCrons)
		assert.True(t, conditions.IsTrue(status.Conditions, sspv1.ConditionOnlyImagesDegraded))
	}

	status := health.Status(ssp, health.Report{Findings: finding.List{refused, finding.Foreign("Role a")}}, version, now)
	assert.Len(t, status.FailedCrons, 1)
	assert.False(t, conditions.IsTrue(status.Conditions, sspv1.ConditionOnlyImagesDegraded))
}
