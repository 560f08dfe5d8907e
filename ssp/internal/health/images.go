package health

import (
	"slices"
	"strings"

	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// These keep the status far below the size that etcd allows an object.
const (
	maxFailedCrons     = 200
	maxCronMessageSize = 512
)

// isAboutAnImage reports whether a finding harms one golden image and nothing else.
// The Part of such a finding is the namespace and name of the image's cron.
func isAboutAnImage(f finding.Finding) bool {
	return f.Part != "" && (f.Reason == InvalidTemplate || f.Reason == finding.InTheWay)
}

// onlyImagesDegraded is false if nothing is degraded.
func onlyImagesDegraded(findings finding.List) bool {
	faults := findings.With(degraded...)
	return len(faults) > 0 && !slices.ContainsFunc(faults, func(f finding.Finding) bool { return !isAboutAnImage(f) })
}

// failedCrons gives the first cause for each cron.
func failedCrons(findings finding.List) (failed []sspv1.FailedCron) {
	seen := map[string]bool{}
	for _, f := range findings {
		if isAboutAnImage(f) && !seen[f.Part] && len(failed) < maxFailedCrons {
			namespace, name, _ := strings.Cut(conditions.Truncate(f.Part, maxCronMessageSize), "/")
			failed = append(failed, sspv1.FailedCron{
				Namespace: namespace, Name: name, Reason: string(f.Reason), Message: conditions.Truncate(f.Message, maxCronMessageSize),
			})
			seen[f.Part] = true
		}
	}
	return failed
}
