package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestUpgradeAndDowngradeWaitForTheLaggard(t *testing.T) {
	s := installed(t)
	older, newer := s.waitHealthy().Status.Versions[0].Version, harness.NextVersion
	shows := func(version string) expectation {
		return func(t assert.TestingT, hc *hcov1.HyperConverged) {
			assert.Equal(t, []hcov1.Version{{Name: "operator", Version: version}}, hc.Status.Versions)
		}
	}

	for _, step := range []struct {
		from, to, build, laggardKind string
		prompt, laggard              harness.Operator
	}{
		{from: older, to: newer, build: newer, prompt: harness.CDI, laggard: harness.SSP, laggardKind: "SSP"},
		{from: newer, to: older, build: "", prompt: harness.SSP, laggard: harness.CDI, laggardKind: "CDI"},
	} {
		s.Restart(harness.HCO, harness.Version(step.build), harness.Env("SSP_VERSION", step.to), harness.Env("CDI_VERSION", step.to))
		s.Restart(step.prompt, harness.Version(step.build))
		s.waitUntil(
			is(progressing, yes, "HCOUpgrading", step.laggardKind+" is at version "+step.from+", not yet "+step.to),
			is(available, yes), is(upgradeable, no), shows(step.from),
		)
		s.AssertQuiet(the.HyperConverged())
		s.waitUntil(shows(step.from))

		s.Restart(step.laggard, harness.Version(step.build))
		s.waitUntil(shows(step.to))
		s.waitHealthy()
		s.assertQuiet()
	}

	s.Delete(the.DataSource("rhel9"))
	s.WaitExists(the.DataSource("rhel9"))
	s.uninstall()
}
