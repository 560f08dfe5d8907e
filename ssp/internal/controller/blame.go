package controller

import (
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"keelson.dev/shared/finding"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// These match the API server's words, since no status code tells the cases apart.
var (
	cdiWebhookDown = regexp.MustCompile(`failed calling webhook "[^"]*\.cdi\.kubevirt\.io"`)
	notAuthorized  = regexp.MustCompile(`User "[^"]*" cannot \w+ resource`)
)

// blame puts a failed write down to the user's template if the API server objects to what that says,
// and to CDI if its webhook is not up, as happens for a moment in each of its rollouts.
func blame(want operand.Want) func(finding.Finding, error) finding.Finding {
	return func(f finding.Finding, err error) finding.Finding {
		switch {
		case want.Image != "" && f.Reason == finding.Waiting: // A tenant's finalizer must not make SSP unavailable.
			f.Reason = finding.Removing
		case err == nil:
		case cdiWebhookDown.MatchString(err.Error()):
			f.Reason = health.WaitingForCDI
		case want.Image != "" && isRefusal(err):
			f.Reason = health.InvalidTemplate
		}
		f.Part = want.Image
		return f
	}
}

// isRefusal reports whether the API server, or a webhook with a status code of its own choosing, will not have an object.
// Someone else's webhook that is down counts too: it may guard one tenant's namespace, and is no outage of SSP.
func isRefusal(err error) bool {
	return strings.Contains(err.Error(), `webhook "`) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) ||
		apierrors.IsRequestEntityTooLargeError(err) || apierrors.IsForbidden(err) && !notAuthorized.MatchString(err.Error())
}
