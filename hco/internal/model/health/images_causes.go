package health

import (
	"fmt"
	"regexp"
	"slices"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/ssp/api/failure"
)

// ReasonLastPollFailed is that of an image which has the latest version that is known, while a newer one would go unnoticed.
const ReasonLastPollFailed = "LastPollFailed"

// restartsToBelieve is how often an importer must have ended before a lack of memory counts as its own, and not as its node's.
const restartsToBelieve = 3

// stage says whether a kind of cause is one of polls, of imports or of both.
type stage int

const (
	polling stage = 1 << iota
	importing
)

// causeKind is one way to fail. CDI passes on the errors of registries, runtimes and qemu-img as text, so only that tells them apart.
type causeKind struct {
	reason string
	stages stage
	// notStarted means that it applies only while the poller or the importer has not run, and otherwise only once that has.
	notStarted bool
	pattern    *regexp.Regexp
	// cannotPass means that it lasts until someone acts.
	cannotPass bool
	fix        string
	// goesOn means that CDI needs no further step after the fix.
	goesOn bool
}

func matching(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

var (
	outOfMemory = causeKind{
		reason: "ImporterOutOfMemory", stages: importing, pattern: matching(`^OOMKilled`), cannotPass: true,
		fix: "raise the memory limit in spec.resourceRequirements.storageWorkloads",
	}
	pollFailed   = causeKind{reason: "PollFailed", fix: "check the url in its template, and that CDI's pods can reach it"}
	pollWaiting  = causeKind{reason: "PollWaiting", fix: "see what holds its pod up: kubectl hco events --warnings", goesOn: true}
	importFailed = causeKind{reason: "ImportFailed", fix: "CDI keeps trying; if that lasts, see: kubectl hco logs importer", goesOn: true}
	importWaits  = causeKind{reason: "ImportWaiting", fix: "see what holds its volume or its pod up: kubectl hco events --warnings", goesOn: true}

	// causeKinds are tried in order.
	causeKinds = []causeKind{
		// What the API server answers the poller reads like what a registry does.
		{reason: pollFailed.reason, stages: polling, pattern: matching(`^Failed (getting|updating) DataImportCron`), fix: "see: kubectl hco check"},
		outOfMemory,
		{
			reason: "SecretMissing", stages: polling | importing, notStarted: true, pattern: matching(`secret "[^"]*" not found|couldn't find key`), cannotPass: true,
			fix: "make that Secret, with the keys accessKeyId and secretKey, in both CDI's namespace and the image's",
		},
		{
			reason: "StorageNotUsable", stages: importing, notStarted: true, pattern: matching(`^ErrClaimNotValid`), cannotPass: true,
			fix: "give the cluster a default storage class, and its StorageProfile an access mode; see: kubectl hco check", goesOn: true,
		},
		{
			reason: "QuotaExceeded", stages: importing, notStarted: true, pattern: matching(`^ErrExceededQuota`),
			fix: "raise the quota of the image's namespace", goesOn: true,
		},
		{
			reason: "VolumeTooSmall", stages: importing, pattern: matching(`too small to contain image|larger PVC is required`), cannotPass: true,
			fix: "raise the storage request in its template, or free space on the storage",
		},
		{
			reason: "BlockDeviceDenied", stages: importing, pattern: matching(`cdi-block-volume.*permission denied`), cannotPass: true,
			fix: "turn on device_ownership_from_security_context in each node's container runtime",
		},
		{
			reason: "NoDiskInImage", stages: importing, pattern: matching(`failed to find VM disk image`), cannotPass: true,
			fix: "give its template the url of an image that has a disk under /disk", goesOn: true,
		},
		{
			reason: "RegistryNotTrusted", stages: polling | importing, pattern: matching(`x509:|HTTP response to HTTPS client|look like a TLS handshake`), cannotPass: true,
			fix: "name the registry's CA in its template's certConfigMap, or add the registry to spec.storageImport.insecureRegistries",
		},
		{
			reason: "RegistryUnreachable", stages: polling | importing,
			pattern: matching(`dial tcp|i/o timeout|timeout exceeded|handshake timeout|deadline exceeded|connection reset|unexpected EOF|too ?many ?requests|status[a-z ]*:? 5\d\d\b`),
			fix:     "if it lasts, check the url in its template, and the DNS, proxy and network policies on the way to the registry",
		},
		{
			reason: "RegistryDenied", stages: polling | importing, cannotPass: true,
			pattern: matching(`unauthorized|authentication required|access.{0,20} denied|: denied\b|denied:|invalid username/password|no basic auth|403 Forbidden|status[a-z ]*:? 40[13]\b`),
			fix:     "check the url in its template, and the login in the Secret that its secretRef names",
		},
		{
			reason: "ImageNotFound", stages: polling | importing, cannotPass: true,
			pattern: matching(`manifest unknown|name unknown|name not known|status[a-z ]*:? 404\b|: not found|invalid reference format|^InvalidImageName`),
			fix:     "correct the url in its template, or push the image there",
		},
	}
)

// CannotPass reports whether an image that is not up to date for this reason stays so until someone acts.
func CannotPass(reason string) bool {
	return IsNotDeployed(reason) || slices.ContainsFunc(causeKinds, func(kind causeKind) bool { return kind.reason == reason && kind.cannotPass })
}

// IsNotDeployed reports whether the reason is that of an image for which SSP makes no cron.
func IsNotDeployed(reason string) bool {
	return slices.Contains([]string{reasonInvalidTemplate, string(finding.InTheWay), ReasonUnsupportedArchitectures}, reason)
}

func kindOfCause(cause failure.Cause, at stage, failed, waiting causeKind) causeKind {
	for _, kind := range causeKinds {
		if kind.stages&at != 0 && kind.notStarted == cause.NotStarted && kind.pattern.MatchString(cause.String()) {
			return kind
		}
	}
	if cause.NotStarted {
		return waiting
	}
	return failed
}

func (k causeKind) state(message, then string) CronState {
	next := k.fix
	if !k.goesOn {
		next += "; then " + then
	}
	return CronState{Reason: k.reason, Message: conditions.Truncate(message, maxImageMessageBytes), Next: next}
}

// ExplainPoll says why a poll for the cron of that name has not succeeded.
func ExplainPoll(cron string, cause failure.Cause) CronState {
	message := "The poll of its source failed: "
	if cause.NotStarted {
		message = "The poll of its source has not started: "
	}
	return kindOfCause(cause, polling, pollFailed, pollWaiting).state(message+cause.String(), "run: kubectl hco poll "+cron)
}

func explainRecordedPoll(cron *cdiv1.DataImportCron, poll failure.Poll) CronState {
	state := ExplainPoll(cron.Name, poll.Cause)
	switch {
	case !failure.AwaitsFirstPoll(cron) || poll.Retries == 0:
	case poll.Retries < failure.MaxRetries:
		state.Message += fmt.Sprintf(" (retry %d of %d)", poll.Retries, failure.MaxRetries)
	default:
		state.Message += " (last retry; further polls follow the schedule)"
	}
	return state
}

func explainImport(cron *cdiv1.DataImportCron, record failure.Import) CronState {
	kind := kindOfCause(record.Cause, importing, importFailed, importWaits)
	if record.Running || kind.reason == outOfMemory.reason && record.Restarts < restartsToBelieve {
		kind = importFailed
	}
	message := "DataVolume " + record.DataVolume
	switch {
	case record.Running:
		message += " is being tried again, after"
	case record.NotStarted:
		message += " has not started:"
	default:
		message += " failed:"
	}
	message += " " + record.String()
	if record.Restarts > 0 {
		message += fmt.Sprintf(" (restarts: %d)", record.Restarts)
	}
	// A DataVolume keeps the spec that it was made with. In the background its claim would outlast it, and CDI take that for a finished import.
	// The claim of one that has succeeded meanwhile has a second owner, and stays.
	return kind.state(message, fmt.Sprintf("start the import afresh: kubectl delete dv -n %s %s --cascade=foreground", cron.Namespace, record.DataVolume))
}
