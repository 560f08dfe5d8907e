package plugin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/ssp/api/failure"
)

const (
	whyPollers = "it plays CDI's pollers and importers"
	fedoraCron = "fedora-image-cron"
)

// waitFedora waits for the reason of that image in the HyperConverged's status, and returns the message.
func waitFedora(c *harness.Cluster, reason string) (message string) {
	harness.WaitFor(c, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		var reported *metav1.Condition
		for _, image := range hc.Status.DataImportCronTemplates {
			if image.Name == fedoraCron {
				reported = meta.FindStatusCondition(image.Status.Conditions, hcov1.ConditionUpToDate)
			}
		}
		require.NotNil(t, reported)
		assert.Equal(t, reason, reported.Reason, reported.Message)
		message = reported.Message
	})
	return message
}

func TestImportsSayWhyTheyFail(t *testing.T) {
	harness.NeedsSandbox(t, whyPollers)
	noRetry := harness.Args("--timings=FirstPollRetry=1h")
	c := harness.New(t, harness.With(harness.SSP, noRetry))
	c.DefaultStorageClass("standard")
	install(t, c)
	assert.Contains(t, expect(t, c, 1, "", "poll"), "the CDI stub polls no source")
	pollers, cron := c.Sandbox(whyPollers).Pollers(), the.Cron(fedoraCron)

	t.Log("The cause of a failed poll outlives its pod and the operator. A tenant's look-alike counts for nothing.")
	forged := pollers.In(c.Namespace())
	forged.Fail(forged.Begin(the.Cron("centos-stream9-image-cron")), "forged")
	waiting := start(t, c, "wait", "--image=centos-stream9,fedora")
	job := pollers.Begin(cron)
	pollers.Fail(job, "Get \"https://me:"+secret+"@r.example/v2/\": dial tcp: \x1b[2Ji/o timeout")
	assert.Equal(t, `The poll of its source failed: Get "https://xxxxx@r.example/v2/": dial tcp: [2Ji/o timeout`, waitFedora(c, "RegistryUnreachable"))
	c.Delete(job, client.PropagationPolicy(metav1.DeletePropagationForeground))
	c.WaitGone(job)
	c.Restart(harness.SSP)
	c.AssertQuiet(the.SSP(), cron)
	status := expect(t, c, 0, "", "status")
	assert.Regexp(t, fedoraCron+`  RegistryUnreachable\n +cause: .*i/o timeout\n +next:  .*kubectl hco poll `+fedoraCron, status)
	assert.NotContains(t, status, "forged")

	t.Log("The poll is tried again, and a wait goes on until the cause is one that cannot pass.")
	first := cron.UID
	c.Delete(&batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Namespace: job.Namespace, Name: strings.TrimPrefix(job.Name, "initial-job-")}})
	c.Restart(harness.SSP, harness.Args("--timings=FirstPollRetry=5s"))
	harness.WaitFor(c, cron, func(t *assert.CollectT, cron *cdiv1.DataImportCron) { assert.NotEqual(t, first, cron.UID) })
	c.Restart(harness.SSP, noRetry)
	pollers.Fail(pollers.Begin(cron), "reading manifest latest in r.example/fedora: manifest unknown")
	assert.Contains(t, waitFedora(c, "ImageNotFound"), "manifest unknown (retry ")
	assert.Equal(t, 1, waiting.status())
	assert.Regexp(t, "fedora cannot be imported: ImageNotFound: .*\nnext: correct the url", waiting.output())

	t.Log("A poll by hand gives its own answer, and can be interrupted and run again.")
	assert.Contains(t, expect(t, c, 1, "", "poll", "fedroa"), `no golden image "fedroa"`)
	assert.Contains(t, expect(t, c, 0, "", "poll", "fedora", "--dry-run", "-o", "json"), `"outcome": "NotPolled"`)
	poll := start(t, c, "poll", "fedora")
	pollers.Run(pollers.NextJob(), corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}})
	poll.await(t, "has not started: ContainerCreating")
	assert.Equal(t, 1, poll.interrupt(t))
	poll = start(t, c, "poll", fedoraCron)
	pollers.Fail(pollers.NextJob(), "unauthorized: authentication required")
	assert.Equal(t, 1, poll.status())
	assert.Regexp(t, "(?s)Failed.*authentication required\n  next: check the url", poll.output())
	waitFedora(c, "RegistryDenied")
	poll = start(t, c, "poll", "fedora", "-o", "json")
	pollers.Succeed(pollers.NextJob(), cron, harness.Digest(1))
	require.Zero(t, poll.status(), poll.output())
	assert.Contains(t, poll.output(), `"outcome": "NewVersion"`)
	waiting = start(t, c, "wait", "--image=fedora", "-o", "json")

	t.Log("The cause of a failed import is its DataVolume's, of which the real CDI's cron says nothing.")
	claim := c.StartImport(cron, harness.Digest(1))
	volume := &cdiv1.DataVolume{ObjectMeta: the.GoldenObject(claim.Name)}
	c.WaitExists(claim)
	c.Stop(harness.CDI)
	c.Patch(cron, `{status: {conditions: [{type: UpToDate, status: "False", reason: ImportProgressing, message: Import is progressing}]}}`)
	c.PatchStatus(volume, `{status: {phase: ImportInProgress, restartCount: 20, conditions: [{type: Running, status: "False", reason: OOMKilled}]}}`)
	assert.Contains(t, waitFedora(c, "ImporterOutOfMemory"), "OOMKilled (restarts: 20)")
	assert.Equal(t, 1, waiting.status())
	assert.Regexp(t, `"error": ".*kubectl delete dv -n kubevirt-os-images `+claim.Name, waiting.output())
	mark := c.Mark()
	for percent := range 5 {
		c.PatchStatus(volume, fmt.Sprintf(`{status: {progress: "%d%%"}}`, percent))
	}
	c.Settle()
	assert.Empty(t, c.WritesSince(mark).By(harness.SSP).Where(harness.IsWork), "progress alone is no news")

	c.Start(harness.CDI)
	c.Populate(claim)
	waitFedora(c, "UpToDate")
	expect(t, c, 0, "", "wait", "--image=fedora")
	harness.WaitFor(c, cron, func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
		assert.NotContains(t, cron.Annotations, failure.AnnotationPoll)
		assert.NotContains(t, cron.Annotations, failure.AnnotationImport)
	})

	t.Log("With pullMethod node there is no Job. A pod beside the cron has the cause, and an annotation asks for a poll.")
	c.Patch(the.HyperConverged(), `{spec: {commonBootImageMirror: {registry: mirror.example, pullMethod: node}}}`)
	harness.WaitFor(c, cron, func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
		assert.Equal(t, failure.ByNode, failure.MethodOf(cron))
	})
	stuck := pollers.FailPull(cron, "mirror.example/containerdisks/fedora:latest: not found")
	waitFedora(c, "ImageNotFound")
	poll = start(t, c, "poll", "fedora")
	harness.WaitFor(c, cron, func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
		assert.Contains(t, cron.Annotations, cdiv1.AnnotationNextPoll)
	})
	c.WaitGone(stuck)
	pollers.FailPull(cron, "pull access denied")
	assert.Equal(t, 1, poll.status())
	assert.Contains(t, poll.output(), "pull access denied")
}

// No SSP runs, since what HCO makes of so many images does not depend on their crons.
func TestImagesBeyondTheList(t *testing.T) {
	const why = "it reads the operator's metrics"
	harness.NeedsSandbox(t, why)
	c := harness.New(t, harness.Stopped(harness.SSP))
	var templates []string
	for i := range 230 {
		templates = append(templates, fmt.Sprintf(`{metadata: {name: os-%03[1]d-cron}, spec: {schedule: "@daily", managedDataSource: os-%03[1]d,
  template: {spec: {source: {registry: {url: "docker://r.example/os"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}`, i))
	}
	c.CreateYAML(hyperConverged(harness.OperatorNamespace, "{enableCommonBootImageImport: false, dataImportCronTemplates: ["+strings.Join(templates, ", ")+"]}"))
	c.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: the.Cron("").Namespace}})
	last := c.Decode(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataImportCron, ` + templates[len(templates)-1][1:])[0]
	last.SetNamespace(the.Cron("").Namespace)
	last.SetLabels(map[string]string{"keelson.dev/owner": "ssp-operator"})
	c.Poll("the cron", func() bool { return c.Client.Create(c.Context(), last) == nil })

	box := c.Sandbox(why)
	c.Poll("the metric of the last image", func() bool {
		return box.Metric(box.Replicas(harness.HCO)[0], `keelson_golden_image_outdated_seconds\{data_import_cron_name="os-229-cron"`) > 0
	})
	assert.Regexp(t, `(?s)golden images  0 of 230 up to date.*and 224 more  NoCron.*os-229-cron  No`, expect(t, c, 1, "", "status"))
	start(t, c, "wait", "--image=os-229-cron").await(t, "os-229 is not imported yet")
}
