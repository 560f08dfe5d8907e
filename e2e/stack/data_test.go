package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

var foreground = client.PropagationPolicy(metav1.DeletePropagationForeground)

func TestWorkloadsBlockAnUninstall(t *testing.T) {
	s := installed(t, harness.NoWebhooks())
	usersData := s.usersGoldenData()
	volume, claim := s.usersVolume()
	everything := append(the.StubCRDs(), the.CDI(), the.SSP(), the.DataSource("fedora"), volume, claim)
	s.WaitExists(everything...)
	blocked := is(complete, no, "UninstallBlocked", "DataVolume "+volume.GetNamespace()+"/precious")

	t.Log("a foreground deletion removes nothing, and the stack stays managed")
	s.Delete(the.HyperConverged(), foreground)
	harness.WaitFor(s.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.Equal(t, []string{hcov1.Finalizer}, hc.Finalizers, "the garbage collector has had its turn")
	})
	s.waitUntil(blocked, is(available, yes))
	s.waitDiagnosed("/precious", "RemoveWorkloads", hcov1.AnnotationAbandonUninstall)
	s.Patch(the.CDI(), `{spec: {priorityClass: by-hand}}`)
	harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) { assert.Empty(t, cdi.Spec.PriorityClass) })
	s.assertQuiet()
	s.AssertKept(everything...)

	t.Log("it can be called off, and the next HyperConverged adopts the components")
	s.annotate(the.HyperConverged(), hcov1.AnnotationAbandonUninstall, "true")
	s.WaitGone(the.HyperConverged())
	s.install()
	s.AssertKept(everything...)

	t.Log("it goes on by itself when the workload is gone")
	s.Delete(the.HyperConverged())
	s.waitUntil(blocked)
	s.Delete(volume, foreground)
	s.AssertNothingLeft()

	t.Log("an image counts as soon as the spec retains it, before SSP has heard of that")
	s.install()
	s.DefaultStorageClass("standard")
	image := s.Import(the.Cron("fedora-image-cron"), harness.Digest(1))
	s.Stop(harness.SSP)
	s.Patch(the.HyperConverged(), `{spec: {dataImportCronTemplates: [{metadata: {name: fedora-image-cron}, spec: {
  schedule: "@daily", managedDataSource: fedora, retentionPolicy: All,
  template: {spec: {source: {registry: {url: "docker://mirror.example/fedora"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}]}}`)
	s.Delete(the.HyperConverged())
	s.waitUntil(is(complete, no, "UninstallBlocked", image.GetName()))
	s.AssertKept(image)
	s.Patch(the.HyperConverged(), `{spec: {dataImportCronTemplates: null}}`)
	s.WaitGone(the.CDI())
	s.Start(harness.SSP)
	s.AssertNothingLeft()

	t.Log("a blocked uninstall also goes on when the strategy changes")
	s.install()
	_, claim = s.usersVolume()
	s.Delete(the.HyperConverged())
	s.waitUntil(is(complete, no, "UninstallBlocked"))
	s.Patch(the.HyperConverged(), `{spec: {uninstallStrategy: RemoveWorkloads}}`)
	s.AssertNothingLeft()
	s.WaitGone(claim)
	s.AssertUntouched(usersData...)
}

func TestWorkloadsBlockTheDeletionOfCDI(t *testing.T) {
	s := installed(t, harness.NoWebhooks())
	volume, claim := s.usersVolume()
	definitions := the.StubCRDs()
	s.WaitExists(definitions...)

	s.Delete(the.CDI(), foreground)
	s.waitUntil(is(progressing, yes, "CDI is being deleted", "DataVolume "+volume.GetNamespace()+"/precious"))
	s.assertQuiet()
	s.AssertKept(append(definitions, volume, claim)...)

	s.Patch(the.HyperConverged(), removeWorkloads)
	s.Settle()
	s.AssertKept(append(definitions, volume, claim)...)
	s.uninstall()
	s.WaitGone(volume, claim)
}

func TestSomeoneElsesCDIIsLeftAlone(t *testing.T) {
	s := newStack(t)
	theirs := &cdiv1.CDI{ObjectMeta: named("", "cdi"), Spec: cdiv1.CDISpec{PriorityClass: "theirs"}}
	s.Create(theirs)
	harness.WaitFor(s.Cluster, theirs, func(t *assert.CollectT, cdi *cdiv1.CDI) { assert.NotEmpty(t, cdi.Finalizers) })
	mark := s.Mark()

	s.Create(the.HyperConverged())
	s.waitUntil(is(available, no, "CDI cdi was made by someone else", "keelson.dev/adopt"), componentIs("SSP", hcov1.ComponentHealthy))
	s.Delete(the.HyperConverged())
	s.WaitGone(the.HyperConverged(), the.SSP())
	s.AssertUntouched(theirs)
	assert.Empty(t, s.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool { return e.Resource == "cdis" }))

	s.Create(the.HyperConverged())
	s.annotate(theirs, "keelson.dev/adopt", "true")
	s.waitUntil(is(available, no, "would drop or change priorityClass"))
	s.annotate(theirs, ownership.DropSettingsAnnotation, "true")
	s.waitHealthy()
	var all cdiv1.CDIList
	s.List(&all)
	assert.Len(t, all.Items, 1)
	assert.Equal(t, theirs.UID, all.Items[0].UID)
	assert.Empty(t, all.Items[0].Spec.PriorityClass)
	s.uninstall()
}
