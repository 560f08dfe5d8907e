package harness

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

// Pollers plays the part of the real CDI that polls registries, with the Job controller and the kubelet.
type Pollers struct {
	c *Cluster
	// Namespace is CDI's.
	Namespace string
}

// Pollers makes the cluster look as if it had the real CDI. The stub goes on serving the crons.
func (s Sandbox) Pollers() Pollers {
	s.c.t.Helper()
	p := Pollers{s.c, s.c.Namespace()}
	s.c.CreateYAML(fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %[1]s},
  roleRef: {kind: ClusterRole, name: %[1]s}, subjects: [{kind: ServiceAccount, name: %[1]s, namespace: %[2]s}]}`, cdiv1.PollerBinding, p.Namespace))
	crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: cdiv1.CDICRDName}}
	s.c.Patch(crd, `{metadata: {labels: {`+cdiv1.LabelStub+`: null}}}`)
	return p
}

// In returns the same in another namespace, as a tenant could forge it.
func (p Pollers) In(namespace string) Pollers { return Pollers{p.c, namespace} }

// Begin makes the CronJob and the first Job of the cron as it now is, and returns that Job.
func (p Pollers) Begin(cron *cdiv1.DataImportCron) *batchv1.Job {
	p.c.t.Helper()
	p.c.WaitExists(cron)
	p.c.Get(cron)
	command := []string{"/usr/bin/cdi-source-update-poller", "-ns", cron.Namespace, "-cron", cron.Name, "-url", cron.Spec.Template.Spec.Source.Registry.URL}
	spec := batchv1.JobSpec{BackoffLimit: new(int32(2)), Template: corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{cdiv1.LabelPoller: ""}}, // Nothing on the pod names its cron but the command.
		Spec:       corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "poller", Image: "importer", Command: command}}},
	}}
	meta := metav1.ObjectMeta{Namespace: p.Namespace, Name: cron.Name + "-" + string(cron.UID)[:8], Labels: map[string]string{
		cdiv1.LabelDataImportCron: cron.Name, cdiv1.LabelDataImportCronNamespace: cron.Namespace,
	}}
	job := &batchv1.Job{ObjectMeta: *meta.DeepCopy(), Spec: *spec.DeepCopy()}
	job.Name = "initial-job-" + meta.Name
	p.c.Create(&batchv1.CronJob{ObjectMeta: meta, Spec: batchv1.CronJobSpec{Schedule: cron.Spec.Schedule, JobTemplate: batchv1.JobTemplateSpec{Spec: spec}}}, job)
	return job
}

// NextJob waits for a Job that has no pod yet.
func (p Pollers) NextJob() (next *batchv1.Job) {
	p.c.t.Helper()
	p.c.Eventually(func(t *assert.CollectT) {
		var jobs batchv1.JobList
		var pods corev1.PodList
		require.NoError(t, p.c.Client.List(p.c.ctx, &jobs, client.InNamespace(p.Namespace)))
		require.NoError(t, p.c.Client.List(p.c.ctx, &pods, client.InNamespace(p.Namespace)))
		i := slices.IndexFunc(jobs.Items, func(job batchv1.Job) bool {
			return !slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return metav1.IsControlledBy(&pod, &job) })
		})
		require.GreaterOrEqual(t, i, 0)
		next = &jobs.Items[i]
	}, "waiting for a new Job")
	return next
}

// Run gives a Job a pod whose container is in the state.
func (p Pollers) Run(job *batchv1.Job, state corev1.ContainerState) *corev1.Pod {
	p.c.t.Helper()
	pod := &corev1.Pod{ObjectMeta: *job.Spec.Template.ObjectMeta.DeepCopy(), Spec: *job.Spec.Template.Spec.DeepCopy()}
	pod.Namespace, pod.GenerateName = job.Namespace, job.Name+"-"
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job"))}
	return p.start(pod, state)
}

func (p Pollers) start(pod *corev1.Pod, state corev1.ContainerState) *corev1.Pod {
	p.c.t.Helper()
	p.c.Poll("a poller's pod", func() bool { return p.c.Client.Create(p.c.ctx, pod) == nil }) // Its ServiceAccount may be on its way.
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: pod.Spec.Containers[0].Name, State: state}}
	require.NoError(p.c.t, p.c.Client.Status().Update(p.c.ctx, pod))
	return pod
}

// FailPull gives a cron with pullMethod node a pod whose image the node cannot pull.
func (p Pollers) FailPull(cron *cdiv1.DataImportCron, cause string) *corev1.Pod {
	p.c.t.Helper()
	owner := metav1.NewControllerRef(cron, cdiv1.GroupVersion.WithKind("DataImportCron"))
	return p.start(&corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: cron.Namespace, Name: "poller-" + cron.Name + "-" + string(cron.UID)[:8], OwnerReferences: []metav1.OwnerReference{*owner}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "image-container", Image: "source"}}},
	}, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull", Message: cause}})
}

// Fail gives a Job a pod that ends with the registry's error, after the rest of a poller's log.
func (p Pollers) Fail(job *batchv1.Job, cause string) *corev1.Pod {
	p.c.t.Helper()
	log := fmt.Sprintf("I0102 03:04:05.000000 1 transport.go:278] Inspecting image from '%s'\n%s Failed to get image digest: failed to pull image: %s\n",
		job.Spec.Template.Spec.Containers[0].Command[6], time.Now().Format("2006/01/02 15:04:05"), cause)
	return p.Run(job, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Reason: "Error", Message: log, FinishedAt: metav1.Now()}})
}

// Succeed writes what a poller does on the cron, and gives the Job a pod that has ended well.
func (p Pollers) Succeed(job *batchv1.Job, cron *cdiv1.DataImportCron, digest string) {
	p.c.t.Helper()
	p.c.Patch(cron, fmt.Sprintf(`{metadata: {annotations: {%s: %q, %s: %q}}}`,
		cdiv1.AnnotationSourceDesiredDigest, digest, cdiv1.AnnotationLastPoll, time.Now().Format(time.RFC3339)))
	p.Run(job, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", FinishedAt: metav1.Now()}})
}
