// Package outdated marks a status that a pass has not been able to derive anew.
package outdated

import (
	"slices"
	"time"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

// Conditions returns the stored conditions, in which the given type is False if a finding says that the pass has failed.
// A conflict is no failure, so it changes nothing.
func Conditions(stored []api.Condition, conditionType string, findings finding.List, now time.Time) []api.Condition {
	failure := findings.With(finding.InvalidSpec, finding.RequestFailed, finding.StatusRefused).Join()
	if !failure.Found() {
		return stored
	}
	others := slices.DeleteFunc(slices.Clone(stored), func(c api.Condition) bool { return c.Type == conditionType })
	return conditions.Settle(stored, append(others, failure.Condition(conditionType, false)), now)
}
