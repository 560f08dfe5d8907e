package failures

import (
	"cmp"
	"slices"
	"time"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/timing"
	"keelson.dev/ssp/api/failure"
)

// patienceForPod is how many times ImportPatience a first poll may show no pod. A thousand new Jobs take a while to get theirs.
const patienceForPod = 10

// judge decides on the records at one moment, and collects when they may change with no event.
type judge struct {
	now     time.Time
	timings timing.Timings
	// recheck is zero if only an event can change them.
	recheck time.Duration
}

func (j *judge) hasPassed(deadline time.Time) bool {
	left := deadline.Sub(j.now)
	if left > 0 {
		j.recheck = min(cmp.Or(j.recheck, left), left)
	}
	return left <= 0
}

// poll returns the record that a cron should have, given those of its pollers that still exist.
func (j *judge) poll(cron *cdiv1.DataImportCron, pollers []failure.Poller) *failure.Poll {
	pollers = slices.DeleteFunc(slices.Clone(pollers), func(p failure.Poller) bool { return !p.IsOf(cron) })
	slices.SortFunc(pollers, func(a, b failure.Poller) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Cause.String(), b.Cause.String()))
	})
	record := failure.PollOf(cron)
	for _, poller := range pollers {
		if j.isFailing(cron, poller) && saysMore(poller, record) {
			record = &failure.Poll{Cause: poller.Cause, Time: poller.Time, Retries: cmp.Or(record, &failure.Poll{}).Retries}
		}
	}
	if record == nil && len(pollers) == 0 && j.hasMissedFirstPoll(cron) {
		record = &failure.Poll{Cause: failure.Failed("", "it gave no digest, and has no pod that would say why"), Time: cron.CreationTimestamp.UTC()}
	}
	if record != nil {
		isAtWork := slices.ContainsFunc(pollers, func(p failure.Poller) bool { return !p.Ended })
		record.RetryDue = !isAtWork && failure.AwaitsFirstPoll(cron) && record.Retries < failure.MaxRetries && j.hasPassed(j.retryTime(cron, record))
	}
	return record
}

func (j *judge) isFailing(cron *cdiv1.DataImportCron, poller failure.Poller) bool {
	if poller.Cause == (failure.Cause{}) || !failure.IsUnresolved(cron, poller.Time) {
		return false
	}
	return poller.Ended || !poller.Cause.NotStarted || j.hasPassed(poller.Time.Add(j.timings.ImportPatience))
}

// saysMore keeps the record from going back to an older pod, and from following the kubelet in and out of its back-off.
func saysMore(poller failure.Poller, record *failure.Poll) bool {
	if record == nil || poller.Time.After(record.Time) {
		return true
	}
	return poller.Time.Equal(record.Time) && poller.Cause.Reason != failure.ReasonPullBackOff
}

// hasMissedFirstPoll is for a poll whose pods came and went while the operator was down, or whose Job could make none.
func (j *judge) hasMissedFirstPoll(cron *cdiv1.DataImportCron) bool {
	isSeenByCDI := conditions.Find(cron.Status.Conditions, cdiv1.ConditionUpToDate).Reason == cdiv1.ReasonNoDigest
	return isSeenByCDI && failure.AwaitsFirstPoll(cron) && j.hasPassed(cron.CreationTimestamp.Add(patienceForPod*j.timings.ImportPatience))
}

// retryTime counts from the cron's making if the failure is its predecessor's.
func (j *judge) retryTime(cron *cdiv1.DataImportCron, record *failure.Poll) time.Time {
	since := slices.MaxFunc([]time.Time{record.Time, cron.CreationTimestamp.Time}, time.Time.Compare)
	return since.Add(j.timings.FirstPollRetry << max(record.Retries, 0))
}
