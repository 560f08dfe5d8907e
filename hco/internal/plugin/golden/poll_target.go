package golden

import (
	"context"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/ssp/api/failure"
)

const (
	// pollLabel is on the Jobs that this command makes.
	pollLabel = "keelson.dev/poll"
	// jobLife ends a Job whose pod never starts.
	jobLife = 10 * time.Minute
	// longAgo is due whatever CDI's clock says. CDI puts the next time in its place once it has polled.
	longAgo = "1970-01-01T00:00:00Z"
)

var (
	cronJobKind = kube.NewKind(batchv1.SchemeGroupVersion, "CronJob")
	jobKind     = kube.NewKind(batchv1.SchemeGroupVersion, "Job")
)

// surroundings are what the cluster has for one cron, which is nil if it does not exist.
type surroundings struct {
	cron     *cdiv1.DataImportCron
	cronJobs []*batchv1.CronJob
	jobs     []*batchv1.Job
	pods     []*corev1.Pod
}

// target is the poll for one cron.
type target struct {
	Result
	// cron is as it was just before the poll was asked for.
	cron *cdiv1.DataImportCron
	// request asks for the poll. It is empty once that has been done, or while it cannot be.
	request []plan.Write
	// stalePod is one that a node had failed to pull before this poll.
	stalePod types.UID
}

func (t *target) isOpen() bool { return t.Outcome == NotPolled || t.Outcome == Unanswered }

// update takes in a look at the cluster. A cron that SSP has made again meanwhile is asked anew.
func (t *target) update(seen surroundings, id string) {
	t.request = nil
	switch {
	case !t.isOpen():
	case seen.cron == nil && t.cron == nil:
		t.Outcome, t.Message = Skipped, "it has no cron; see: kubectl hco status"
	case seen.cron == nil:
		t.Message = "its cron is being made again"
	case failure.MethodOf(seen.cron) == failure.Never:
		t.Outcome, t.Message = Skipped, "its template has no schedule, so CDI does not poll it"
	case t.Outcome == NotPolled || seen.cron.UID != t.cron.UID:
		t.ask(seen, id)
	default:
		t.listen(seen, id)
	}
}

func (t *target) ask(seen surroundings, id string) {
	t.cron, t.Outcome, t.Message = seen.cron, NotPolled, ""
	if failure.MethodOf(seen.cron) == failure.ByJob {
		t.request = askByJob(seen, id)
	} else {
		t.request = t.askController(seen)
	}
	if len(t.request) == 0 {
		t.Message = "CDI has not made its CronJob yet"
		return
	}
	noteAsked := func(context.Context, client.Client) error {
		t.Outcome, t.Message = Unanswered, "CDI has not answered yet"
		return nil
	}
	t.request = append(t.request, plan.Write{Send: noteAsked})
}

func jobName(cron *cdiv1.DataImportCron, id string) string {
	return "poll" + failure.JobMark(cron) + "-" + id
}

// askByJob runs CDI's own CronJob once. It first deletes what an earlier run has left, since that has CDI's settings of its time.
func askByJob(seen surroundings, id string) (writes []plan.Write) {
	i := slices.IndexFunc(seen.cronJobs, func(c *batchv1.CronJob) bool { return strings.HasSuffix(c.Name, failure.JobMark(seen.cron)) })
	if i < 0 {
		return nil
	}
	cronJob := seen.cronJobs[i]
	job := &batchv1.Job{Spec: *cronJob.Spec.JobTemplate.Spec.DeepCopy(), ObjectMeta: metav1.ObjectMeta{
		Namespace: cronJob.Namespace, Name: jobName(seen.cron, id),
		// By its own two labels, CDI deletes the Job with the cron.
		Labels: map[string]string{pollLabel: "true", cdiv1.LabelDataImportCron: seen.cron.Name, cdiv1.LabelDataImportCronNamespace: seen.cron.Namespace},
	}}
	job.SetGroupVersionKind(jobKind.GroupVersionKind)
	job.Spec.BackoffLimit, job.Spec.ActiveDeadlineSeconds = new(int32(0)), new(int64(jobLife.Seconds()))
	for _, earlier := range seen.jobs {
		if earlier.Name != job.Name && earlier.Status.Active > 0 {
			writes = append(writes, plan.Delete(earlier))
		}
	}
	create := plan.Create(job)
	return append(writes, plan.Write{What: create.What, Send: func(ctx context.Context, c client.Client) error {
		return client.IgnoreAlreadyExists(create.Send(ctx, c)) // The reply to an earlier try may have been lost.
	}})
}

// askController also deletes a pod whose pull has failed, since the kubelet would wait for minutes before it tried again.
func (t *target) askController(seen surroundings) (writes []plan.Write) {
	for _, pod := range seen.pods {
		if poller := failure.PollerOf(pod); poller.IsOf(seen.cron) && poller.Cause != (failure.Cause{}) && !poller.Cause.NotStarted {
			t.stalePod = pod.UID
			writes = append(writes, plan.Delete(pod))
		}
	}
	cron := plan.Identity(crons.Kind, seen.cron.Namespace, seen.cron.Name) // The client has no Go type for it.
	cron.SetUID(seen.cron.UID)
	return append(writes, plan.Annotate(cron, cdiv1.AnnotationNextPoll, longAgo))
}

func (t *target) listen(seen surroundings, id string) {
	name, byJob := jobName(seen.cron, id), failure.MethodOf(seen.cron) == failure.ByJob
	var own failure.Poller
	for _, pod := range seen.pods {
		if poller := failure.PollerOf(pod); poller.IsOf(seen.cron) && pod.UID != t.stalePod && (!byJob || poller.Job == name) {
			own = poller
		}
	}
	now, before := seen.cron.Annotations, t.cron.Annotations
	hasPolled := now[cdiv1.AnnotationNextPoll] != longAgo
	if byJob { // The annotation has only whole seconds, so a second poll may leave it as it was.
		hasSucceeded := own.Ended && own.Cause == failure.Cause{} && !failure.IsUnresolved(seen.cron, own.Time)
		hasPolled = hasSucceeded || now[cdiv1.AnnotationLastPoll] != before[cdiv1.AnnotationLastPoll]
	}

	switch {
	case hasPolled:
		t.Outcome, t.Digest, t.Message = Unchanged, now[cdiv1.AnnotationSourceDesiredDigest], ""
		if t.Digest != before[cdiv1.AnnotationSourceDesiredDigest] {
			t.Outcome = NewVersion
		}
		t.Reason, t.Next = "", ""
	case own.Cause != failure.Cause{}:
		t.explain(own.Cause, own.Ended || !own.Cause.NotStarted)
	case byJob && !slices.ContainsFunc(seen.jobs, func(job *batchv1.Job) bool { return job.Name == name }):
		t.explain(failure.Failed("", "its Job has gone with no answer"), true)
	}
}

func (t *target) explain(cause failure.Cause, isOver bool) {
	state := health.ExplainPoll(t.Cron, cause)
	t.Reason, t.Message, t.Next = state.Reason, state.Message, state.Next
	if isOver || health.CannotPass(state.Reason) {
		t.Outcome = Failed
	}
}
