package failures

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/ssp/api/failure"
)

// reasonCrashLoop stands in for a cause that CDI has missed, because the importer ended between two of its looks.
const reasonCrashLoop = "CrashLoopBackOff"

var (
	// exits and startFailures are reasons of a DataVolume's condition Running. CDI copies most from the importer's container.
	exits         = []string{"Error", "OOMKilled", "ImagePullFailed", "ContainerStatusUnknown"}
	startFailures = []string{"CreateContainerConfigError", "CreateContainerError", "RunContainerError", "StartError", "ContainerCannotRun"}
)

// volume is what matters of a DataVolume. It leaves out the progress, which changes every few seconds.
type volume struct {
	// cause is zero while the import runs, and once it has succeeded.
	cause    failure.Cause
	running  bool
	restarts int32
	created  time.Time
}

func volumeOf(created time.Time, status cdiv1.DataVolumeStatus) volume {
	v := volume{restarts: status.RestartCount, created: created}
	running, bound := conditions.Find(status.Conditions, cdiv1.ConditionRunning), conditions.Find(status.Conditions, cdiv1.ConditionBound)
	switch phase := string(status.Phase); {
	case status.Phase == cdiv1.DataVolumeSucceeded:
	case running.Status == metav1.ConditionTrue, running.Reason == "Completed" && status.Phase != cdiv1.DataVolumeFailed:
		v.running = true
	case slices.Contains(exits, running.Reason):
		v.cause = failure.Failed(running.Reason, running.Message)
	case slices.Contains(startFailures, running.Reason), running.Reason == "Unschedulable":
		v.cause = failure.Waiting(running.Reason, running.Message)
	case status.Phase == cdiv1.DataVolumeFailed:
		v.cause = failure.Failed(phase, cmp.Or(running.Message, bound.Message))
	case status.RestartCount > 0:
		v.cause = failure.Failed(reasonCrashLoop, "")
	case strings.HasSuffix(phase, "InProgress"): // A clone that the storage makes has no pod.
	case bound.Status == metav1.ConditionFalse && running.Reason == "":
		v.cause = failure.Waiting(bound.Reason, bound.Message)
	default:
		v.cause = failure.Waiting(cmp.Or(running.Reason, phase, "NotReported"), running.Message)
	}
	return v
}

// importing returns the record that a cron should have. The volume is zero if it does not exist.
func (j *judge) importing(cron *cdiv1.DataImportCron, v volume) *failure.Import {
	record := &failure.Import{Cause: v.cause, DataVolume: failure.Importing(cron), Restarts: v.restarts, Running: v.running}
	// CDI wipes the cause whenever the importer starts again.
	last := failure.ImportOf(cron)
	if last != nil && !last.NotStarted && v.restarts > 0 && (v.running || v.cause.Reason == reasonCrashLoop) {
		record.Cause = last.Cause
	}
	if record.Cause == (failure.Cause{}) || record.NotStarted && !j.hasPassed(v.created.Add(j.timings.ImportPatience)) {
		return nil
	}
	return record
}
