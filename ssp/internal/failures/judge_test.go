package failures

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/timing"
	"keelson.dev/ssp/api/failure"
)

// at counts from the making of the cron.
func at(seconds int) time.Time { return time.Unix(1e9+int64(seconds), 0).UTC() }

func newCron(reason string) *cdiv1.DataImportCron {
	cron := &cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{
		Namespace: "images", Name: "os", UID: "0a1b2c3d-1", CreationTimestamp: metav1.NewTime(at(0)), Annotations: map[string]string{},
	}}
	cron.Spec.Schedule, cron.Spec.Template.Spec.Source = "@daily", &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://r.example/os"}}
	cron.Status.Conditions = []api.Condition{conditions.New("UpToDate", false, reason, "")}
	return cron
}

func TestPollRecord(t *testing.T) {
	denied, gone, unscheduled := failure.Failed("", "denied"), failure.Failed("ErrImagePull", "gone"), failure.Waiting("Unschedulable", "")
	pod := func(cause failure.Cause, seconds int, ended bool) []failure.Poller {
		cron := types.NamespacedName{Namespace: "images", Name: "os"}
		return []failure.Poller{{Cron: cron, Job: "initial-job-os-0a1b2c3d", Cause: cause, Time: at(seconds), Ended: ended}}
	}
	record := func(cause failure.Cause, seconds, retries int, due bool) *failure.Poll {
		return &failure.Poll{Cause: cause, Time: at(seconds), Retries: retries, RetryDue: due}
	}

	for name, tc := range map[string]struct {
		now          int
		lastSuccess  int
		pollers      []failure.Poller
		stored, want *failure.Poll
		recheck      time.Duration
	}{
		"a failure":                        {now: 10, pollers: pod(denied, 10, true), want: record(denied, 10, 0, false), recheck: time.Minute},
		"it outlives its pod, and is due":  {now: 70, stored: record(denied, 10, 0, false), want: record(denied, 10, 0, true)},
		"not while another poll runs":      {now: 70, pollers: pod(failure.Cause{}, 69, false), stored: record(denied, 10, 0, false), want: record(denied, 10, 0, false)},
		"each retry waits twice as long":   {now: 10, pollers: pod(denied, 10, true), stored: record(gone, -99, 3, false), want: record(denied, 10, 3, false), recheck: 8 * time.Minute},
		"a successor gets its whole wait":  {now: 0, stored: record(denied, -999, 1, false), want: record(denied, -999, 1, false), recheck: 2 * time.Minute},
		"the retries end":                  {now: 1e6, stored: record(denied, 10, 8, false), want: record(denied, 10, 8, false)},
		"a success ends it":                {now: 30, lastSuccess: 20, pollers: pod(denied, 10, true), stored: record(denied, 10, 0, false)},
		"a later poll is not retried":      {now: 999, lastSuccess: 5, pollers: pod(denied, 10, true), want: record(denied, 10, 0, false)},
		"an older pod changes nothing":     {now: 999, lastSuccess: 1, pollers: pod(gone, 5, true), stored: record(denied, 10, 0, false), want: record(denied, 10, 0, false)},
		"nor does the kubelet's back-off":  {now: 99, pollers: pod(failure.Failed("ImagePullBackOff", ""), 1, false), stored: record(gone, 1, 0, false), want: record(gone, 1, 0, false)},
		"a pod has time to start":          {now: 10, pollers: pod(unscheduled, 0, false), recheck: 20 * time.Second},
		"one that does not is not retried": {now: 999, pollers: pod(unscheduled, 0, false), want: record(unscheduled, 0, 0, false)},
		"a Job has time to make its pod":   {now: 60, recheck: 4 * time.Minute},
		"a poll that nobody saw":           {now: 300, want: record(failure.Failed("", "it gave no digest, and has no pod that would say why"), 0, 0, true)},
	} {
		cron, j := newCron("NoDigest"), &judge{now: at(tc.now), timings: timing.Default()}
		failure.Record(cron, tc.stored, nil)
		if tc.lastSuccess > 0 {
			cron.Annotations[cdiv1.AnnotationLastPoll], cron.Annotations[cdiv1.AnnotationSourceDesiredDigest] = at(tc.lastSuccess).Format(time.RFC3339), "sha256:1"
		}
		assert.Equal(t, tc.want, j.poll(cron, tc.pollers), name)
		assert.Equal(t, tc.recheck, j.recheck, name)
	}
}

func TestImportRecord(t *testing.T) {
	status := func(phase string, restarts int32, reported ...api.Condition) cdiv1.DataVolumeStatus {
		return cdiv1.DataVolumeStatus{Phase: cdiv1.DataVolumePhase(phase), RestartCount: restarts, Conditions: reported}
	}
	runs, killed := conditions.New("Running", true, "Pod is running", ""), failure.Failed("OOMKilled", "")
	noClaim := status("", 0, conditions.New("Bound", false, "ErrClaimNotValid", "no class"), conditions.New("Running", false, "", ""))

	for name, tc := range map[string]struct {
		now          int
		status       cdiv1.DataVolumeStatus
		stored, want *failure.Import
	}{
		"running":   {now: 99, status: status("ImportInProgress", 0, runs), stored: &failure.Import{Cause: failure.Waiting("Pending", "")}},
		"succeeded": {now: 99, status: status("Succeeded", 2), stored: &failure.Import{Cause: killed}},
		"a clone":   {now: 99, status: status("CSICloneInProgress", 0, conditions.New("Bound", false, "Pending", ""))},
		"killed":    {status: status("ImportInProgress", 2, conditions.New("Running", false, "OOMKilled", "")), want: &failure.Import{Cause: killed, Restarts: 2}},
		"trying again": {status: status("ImportInProgress", 3, runs),
			stored: &failure.Import{Cause: killed}, want: &failure.Import{Cause: killed, Restarts: 3, Running: true}},
		"CDI has missed the exit": {status: status("ImportInProgress", 3, conditions.New("Running", false, "Pod is running", "")),
			stored: &failure.Import{Cause: killed, Running: true}, want: &failure.Import{Cause: killed, Restarts: 3}},
		"a new StorageProfile may be on its way": {now: 29, status: noClaim},
		"no claim":                               {now: 30, status: noClaim, want: &failure.Import{Cause: failure.Waiting("ErrClaimNotValid", "no class")}},
	} {
		cron, j := newCron("ImportProgressing"), &judge{now: at(tc.now), timings: timing.Default()}
		cron.Status.CurrentImports = []cdiv1.ImportStatus{{DataVolumeName: "os-1"}}
		for _, record := range []*failure.Import{tc.stored, tc.want} {
			if record != nil {
				record.DataVolume = "os-1"
			}
		}
		failure.Record(cron, nil, tc.stored)
		assert.Equal(t, tc.want, j.importing(cron, volumeOf(at(0), tc.status)), name)
	}
}
