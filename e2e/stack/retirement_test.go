package stack

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
)

const fedoraCron = "fedora-image-cron"

func TestASlipRetiresAnImageAndDeletesNone(t *testing.T) {
	s := installed(t)
	s.DefaultStorageClass("standard")
	image := s.Import(the.Cron(fedoraCron), harness.Digest(1))
	s.waitServes("fedora", "", image.Name)

	t.Log("Imports are turned off for a moment")
	s.edit(`{spec: {enableCommonBootImageImport: false}}`)
	s.WaitGone(the.Cron(fedoraCron))
	s.Settle()
	s.AssertKept(image)
	deadline := s.WaitRetired(image)
	assert.WithinDuration(t, time.Now().Add(7*24*time.Hour), deadline, 5*time.Minute)
	s.waitServes("fedora", "", image.Name)
	s.waitEvent("RetiringImage", image.Name)
	s.Restart(harness.SSP)
	s.AssertQuiet(the.HyperConverged(), the.SSP(), the.DataSource("fedora"))
	assert.Equal(t, deadline, s.WaitRetired(image), "a restart moves no deadline")

	s.edit(`{spec: {enableCommonBootImageImport: true}}`)
	s.waitBackInUse(image, fedoraCron)

	t.Log("A typo in the images' namespace ends nothing, and is named")
	const typo = `{commonBootImageNamespace: imgaes}`
	assert.NotContains(t, s.plugin(1, hyperConvergedIn("v1beta1", typo), "diff", "-f", "-"), image.Name)
	warnings, err := s.warningsOf(func(c client.Client) error {
		return c.Patch(t.Context(), the.HyperConverged(), s.MergePatch(`{spec: `+typo+`}`))
	})
	require.NoError(t, err)
	assert.NotContains(t, warnings, image.Name)
	s.waitDiagnosed("namespace imgaes does not exist", "spec.commonBootImageNamespace")
	assert.NotContains(t, s.plugin(1, "", "status"), "spec.dataImportCronTemplates")
	s.Settle()
	s.waitBackInUse(image, fedoraCron)

	t.Log("The images move, and an empty spec moves them back for a moment")
	elsewhere := s.Namespace()
	s.edit(`{spec: {commonBootImageNamespace: ` + elsewhere + `}}`)
	moved := s.Import(&cdiv1.DataImportCron{ObjectMeta: named(elsewhere, fedoraCron)}, harness.Digest(1))
	s.WaitRetired(image)
	s.edit(`{spec: {commonBootImageNamespace: null}}`)
	s.WaitRetired(moved)
	s.waitBackInUse(image, fedoraCron)
	s.edit(`{spec: {commonBootImageNamespace: ` + elsewhere + `}}`)
	s.waitBackInUse(moved, fedoraCron)
	s.WaitRetired(image)

	t.Log("An uninstall removes retired images with the others")
	s.uninstall()
	s.WaitGone(image, moved)
}

func TestRetiredImagesAreListedAndPruned(t *testing.T) {
	s := installed(t)
	s.DefaultStorageClass("standard")
	fedora := s.Import(the.Cron(fedoraCron), harness.Digest(1))
	stream9 := s.Import(the.Cron("centos-stream9-image-cron"), harness.Digest(2))
	assert.Contains(t, s.plugin(0, "", "prune"), "No image is retired")

	s.edit(`{spec: {enableCommonBootImageImport: false}}`)
	deadline := s.WaitRetired(fedora)
	s.WaitRetired(stream9)
	copied := s.Copy(fedora, fedora.Name, "fedora-202701021200")
	status := s.plugin(0, "", "status")
	assert.Regexp(t, `kubevirt-os-images/`+fedora.Name+` +5Gi`, status)
	assert.Contains(t, status, deadline.UTC().Format("2006-01-02 15:04"))
	assert.Contains(t, status, "kubectl hco prune")
	assert.NotContains(t, status, copied.GetName())

	var listed []struct{ Name, Size string }
	require.NoError(t, json.Unmarshal([]byte(s.Plugin("", "prune", "--dry-run", "-o", "json").Stdout), &listed))
	assert.Equal(t, []struct{ Name, Size string }{{stream9.Name, "10Gi"}, {fedora.Name, "5Gi"}}, listed)
	s.plugin(1, "n\n", "prune")
	assert.Contains(t, s.plugin(1, "", "prune", "--yes", "fedroa"), `"fedroa"`)
	s.Settle()
	s.AssertKept(fedora, stream9)

	t.Log("An order that nobody carries out is taken back, so that it cannot strike later")
	s.Stop(harness.SSP)
	assert.Contains(t, s.plugin(1, "", "prune", "--yes", "--timeout=1s"), "ssp-operator")
	assert.Equal(t, deadline, s.WaitRetired(fedora))
	s.Start(harness.SSP)

	s.plugin(0, "y\n", "prune", "fedora")
	s.WaitGone(fedora)
	s.AssertKept(stream9)
	s.plugin(0, "", "prune", "--yes")
	s.WaitGone(stream9)
	s.AssertKept(copied)
	assert.NotContains(t, s.plugin(0, "", "status"), "retired")
}

// withSnapshots returns a stack with two imports. On some storage, the real CDI turns each into a VolumeSnapshot with the same name and labels.
func withSnapshots(t *testing.T) (s stack, snapshots []client.Object) {
	t.Helper()
	s = newStack(t)
	kind := harness.StandIn{GroupVersionKind: kube.VolumeSnapshot.GroupVersionKind, Scope: harness.KubeVirt.Scope}
	definition := kind.CRD()
	definition.Annotations = map[string]string{"api-approved.kubernetes.io": "unapproved, a stand-in"}
	s.Create(definition)
	s.install()
	for _, image := range []string{"fedora", "centos-stream9"} {
		cron, snapshot := the.Cron(image+"-image-cron"), kind.Object(the.GoldenNamespace().Name, image+"-010101010101")
		s.WaitExists(cron)
		snapshot.SetLabels(map[string]string{
			cdiv1.LabelDataImportCron: cron.Name, workloads.ImageLabel: cron.Labels[workloads.ImageLabel], workloads.RetentionLabel: "None",
		})
		s.Create(snapshot)
		s.PatchStatus(snapshot, `{status: {restoreSize: 7Gi}}`)
		snapshots = append(snapshots, snapshot)
	}
	return s, snapshots
}

func TestAnUninstallWithoutSSPLeavesNoSnapshot(t *testing.T) {
	s, snapshots := withSnapshots(t)
	s.annotate(snapshots[1], workloads.KeepAnnotation, "true")
	s.Settle()
	s.Stop(harness.SSP)
	s.plugin(0, "", "uninstall", "--yes", "--timeout=1m")
	s.WaitGone(snapshots[0])
	s.AssertKept(snapshots[1])
}

func TestAnImportThatIsASnapshotIsRetiredToo(t *testing.T) {
	s, snapshots := withSnapshots(t)
	s.edit(`{spec: {enableCommonBootImageImport: false}}`)
	s.Eventually(func(t *assert.CollectT) { assert.Regexp(t, `fedora-010101010101 +7Gi`, s.Plugin("", "status").Stdout) })
	s.AssertQuiet(the.SSP())
	s.AssertKept(snapshots...)
	s.plugin(0, "", "prune", "--yes", "fedora")
	s.WaitGone(snapshots[0])
	s.AssertKept(snapshots[1])
	s.uninstall()
	s.WaitGone(snapshots[1])
}

func TestAKeptImportOutlivesABuiltInOfItsName(t *testing.T) {
	s := installed(t)
	s.DefaultStorageClass("standard")
	replacement := func(url string) string {
		return withTemplates(`{metadata: {name: fedora-image-cron}, spec: {schedule: "@daily", managedDataSource: fedora, retentionPolicy: All,
  template: {spec: {source: {registry: {url: "docker://` + url + `"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}`)
	}
	waitCollects := func() {
		harness.WaitFor(s.Cluster, the.Cron(fedoraCron), func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
			assert.Equal(t, cdiv1.GarbageCollectOutdated, cron.Spec.GarbageCollect)
		})
	}
	// The second update shows that CDI collects again, and so would have taken the kept import.
	updateTwice := func(first, second byte) {
		outdated := s.Import(the.Cron(fedoraCron), harness.Digest(first))
		waitCollects()
		s.waitServes("fedora", "", s.Import(the.Cron(fedoraCron), harness.Digest(second)).Name)
		s.WaitGone(outdated)
	}

	t.Log("A user's own build takes the built-in's place, and the entry is removed again")
	s.edit(replacement("registry.example/own-build"))
	own := s.Import(the.Cron(fedoraCron), harness.Digest(1))
	s.edit(withTemplates())
	updateTwice(2, 3)
	s.AssertKept(own)

	t.Log("The built-in's own import is kept, and an empty spec brings the built-in back")
	s.edit(replacement("quay.io/containerdisks/fedora:latest"))
	kept := s.Import(the.Cron(fedoraCron), harness.Digest(3))
	s.edit(`{spec: {enableCommonBootImageImport: false, dataImportCronTemplates: null}}`)
	s.edit(`{spec: {enableCommonBootImageImport: true}}`)
	s.Import(the.Cron(fedoraCron), harness.Digest(3))
	s.assertQuiet()

	t.Log("CDI's collection does not reach it, even with SSP away")
	s.Stop(harness.SSP)
	s.Import(the.Cron(fedoraCron), harness.Digest(4))
	s.Settle()
	s.AssertKept(kept)
	s.Start(harness.SSP)
	waitCollects() // That takes a new cron, and the test would not poll for it again as CDI does.
	updateTwice(5, 6)
	s.AssertKept(own, kept)
	s.waitRefused(func() error { return s.Client.Delete(t.Context(), the.HyperConverged(), client.DryRunAll) }, own.Name, kept.Name)
}

func TestABadTemplateHoldsBackNoOtherAndLeaksNothing(t *testing.T) {
	s := installed(t, harness.NoWebhooks())
	s.DefaultStorageClass("standard")
	corp, other := imageTemplate("corp", "1Gi", ""), imageTemplate("other", "1Gi", "")
	s.edit(withTemplates(corp))
	claim, cron := s.Import(the.Cron("corp-cron"), harness.Digest(1)), the.Cron("corp-cron")
	s.Get(cron)

	t.Log("A template loses its name")
	s.Patch(the.HyperConverged(), withTemplates(strings.Replace(corp, "name: corp-cron", `name: ""`, 1), other))
	s.waitUntil(is(degraded, yes, "spec.dataImportCronTemplates[0].metadata.name"), is(available, yes), is(complete, yes))
	s.WaitExists(the.Cron("other-cron"))
	s.WaitReady(harness.HCO)
	s.assertQuiet()
	s.AssertKept(cron, claim)

	t.Log("Its size cannot be read")
	s.Patch(the.HyperConverged(), withTemplates(imageTemplate("corp", "1e102", ""), imageTemplate("another", "1Gi", "")))
	s.waitUntil(is(degraded, yes, "spec.dataImportCronTemplates[0].spec.template", "1e102"), is(available, yes), is(complete, yes))
	s.WaitExists(the.Cron("another-cron"))
	s.assertQuiet()
	s.AssertKept(cron, claim)
	assert.Contains(t, s.plugin(3, hyperConvergedIn("v1beta1", `{dataImportCronTemplates: [`+imageTemplate("corp", "1e102", "")+`]}`), "render", "-f", "-"), "1e102")

	t.Log("Its URL gets a password")
	const password = "hunter2"
	for _, url := range []string{"https://admin:" + password + "/x@registry.example/corp", "admin:" + password + "@registry.example/corp", "docker://admin:" + password + "@registry.example/corp"} {
		s.Patch(the.HyperConverged(), withTemplates(`{metadata: {name: corp-cron}, spec: {schedule: "@daily", managedDataSource: corp,
  template: {spec: {source: {registry: {url: "`+url+`"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}`))
		s.waitUntil(is(complete, yes))
		s.Settle()
		assert.NotContains(t, s.statusText(the.HyperConverged())+s.statusText(the.SSP()), password)
	}
	var events corev1.EventList
	s.List(&events)
	for _, event := range events.Items {
		assert.NotContains(t, event.Message, password)
	}
	for _, op := range harness.Operators {
		assert.NotContains(t, s.Logs(op), password)
	}
}

// waitBackInUse waits until the very same claim is its cron's latest import, and has no deadline.
func (s stack) waitBackInUse(claim *corev1.PersistentVolumeClaim, cronName string) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, &cdiv1.DataImportCron{ObjectMeta: named(claim.Namespace, cronName)}, func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
		assert.Equal(t, &cdiv1.Reference{Namespace: claim.Namespace, Name: claim.Name}, cron.Status.LastImportedPVC)
	})
	harness.WaitFor(s.Cluster, &corev1.PersistentVolumeClaim{ObjectMeta: named(claim.Namespace, claim.Name)}, func(t *assert.CollectT, now *corev1.PersistentVolumeClaim) {
		assert.NotContains(t, now.Annotations, retention.AnnotationDeleteAfter)
		assert.Equal(t, claim.UID, now.UID)
	})
}
