// Package failure is the record of why a golden image's poll or import fails.
//
// CDI tells that only in a pod that soon goes, or in a DataVolume. So SSP writes it on the cron, where HCO and the plugin read it.
package failure

import (
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/conditions"
)

// The annotations that hold the records, as JSON.
const (
	AnnotationPoll   = "keelson.dev/poll-failure"
	AnnotationImport = "keelson.dev/import-failure"
)

// MaxRetries is how often a first poll is tried again. After that it is left to the schedule, so that a cluster
// with no way to the registry comes to rest.
const MaxRetries = 8

// Poll is the last poll of a cron's source, which has not succeeded.
type Poll struct {
	Cause `json:",inline"`
	Time  time.Time `json:"time"`
	// Retries counts how often the cron has been made again for want of a first digest, and RetryDue asks for that once more.
	Retries  int  `json:"retries,omitempty"`
	RetryDue bool `json:"retryDue,omitempty"`
}

// Import is a cron's current import, which has failed or does not start.
type Import struct {
	Cause      `json:",inline"`
	DataVolume string `json:"dataVolume"`
	Restarts   int32  `json:"restarts,omitempty"`
	// Running means that the importer is trying again, and may succeed this time.
	Running bool `json:"running,omitempty"`
}

// PollOf returns nil if there is no record, or if a poll has succeeded since.
func PollOf(cron *cdiv1.DataImportCron) *Poll {
	if poll := read[Poll](cron, AnnotationPoll); poll != nil && IsUnresolved(cron, poll.Time) {
		return poll
	}
	return nil
}

// IsUnresolved reports whether no poll of the cron has succeeded since a time.
func IsUnresolved(cron *cdiv1.DataImportCron, failed time.Time) bool {
	succeeded, _ := time.Parse(time.RFC3339, cron.Annotations[cdiv1.AnnotationLastPoll]) // Without one, it is the zero time.
	return succeeded.Before(failed)
}

// ImportOf returns nil if there is no record, or if that is not of the import which is under way.
func ImportOf(cron *cdiv1.DataImportCron) *Import {
	if record := read[Import](cron, AnnotationImport); record != nil && record.DataVolume != "" && record.DataVolume == Importing(cron) {
		return record
	}
	return nil
}

// Importing names the DataVolume that a full CDI is filling for a cron, or is "". The stub gives reasons of its own, which say enough.
func Importing(cron *cdiv1.DataImportCron) string {
	reason := conditions.Find(cron.Status.Conditions, cdiv1.ConditionUpToDate).Reason
	if len(cron.Status.CurrentImports) == 0 || reason != cdiv1.ReasonImportProgressing && reason != cdiv1.ReasonOutdated {
		return ""
	}
	name := cron.Status.CurrentImports[0].DataVolumeName
	if len(validation.IsDNS1123Subdomain(name)) > 0 { // It ends up in a command that an administrator pastes.
		return ""
	}
	return name
}

// Record writes both records on a cron, and removes one that is nil.
func Record(cron *cdiv1.DataImportCron, poll *Poll, imported *Import) {
	write(cron, AnnotationPoll, poll)
	write(cron, AnnotationImport, imported)
}

// Copy gives a cron the very records of another, or none if that is nil.
func Copy(to, from *cdiv1.DataImportCron) {
	for _, key := range []string{AnnotationPoll, AnnotationImport} {
		delete(to.Annotations, key)
		if from != nil && from.Annotations[key] != "" {
			metav1.SetMetaDataAnnotation(&to.ObjectMeta, key, from.Annotations[key])
		}
	}
}

// AwaitsFirstPoll reports whether a cron has no digest yet, and CDI would not look for one again before its schedule.
func AwaitsFirstPoll(cron *cdiv1.DataImportCron) bool {
	return MethodOf(cron) == ByJob && cron.Annotations[cdiv1.AnnotationSourceDesiredDigest] == ""
}

// IsRetryDue reports whether a cron is to be made again, so that CDI polls its source once more.
// One with a finalizer would outlast the pass that makes its successor, and the count of retries would start anew each time.
func IsRetryDue(cron *cdiv1.DataImportCron) bool {
	poll := PollOf(cron)
	return poll != nil && poll.RetryDue && AwaitsFirstPoll(cron) && len(cron.Finalizers) == 0
}

// CountRetry passes the cause on to the successor of a cron whose retry is due, so that it shows while the next poll runs.
func CountRetry(successor, old *cdiv1.DataImportCron) {
	poll := PollOf(old)
	poll.Retries, poll.RetryDue = poll.Retries+1, false
	Record(successor, poll, nil)
}

func read[T any](cron *cdiv1.DataImportCron, key string) *T {
	record := new(T)
	if json.Unmarshal([]byte(cron.Annotations[key]), record) != nil {
		return nil
	}
	return record
}

func write[T any](cron *cdiv1.DataImportCron, key string, record *T) {
	if record == nil {
		delete(cron.Annotations, key)
		return
	}
	encoded, _ := json.Marshal(record) // A record holds only plain values.
	metav1.SetMetaDataAnnotation(&cron.ObjectMeta, key, string(encoded))
}
