package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

var foreground = client.PropagationPolicy(metav1.DeletePropagationForeground)

func TestWorkloadsBlockAnUninstall(t *testing.T) {
	s := installed(t, harness.NoWebhooks())
	usersData := s.usersGoldenData()
	volume, claim := s.usersVolume()
	everything := append(cdiCRDs(), cdi(), ssp(), dataSource("fedora"), volume, claim)
	s.WaitExists(everything...)
	blocked := is(complete, no, "UninstallBlocked", "DataVolume "+volume.GetNamespace()+"/precious")

	t.Log("a foreground deletion removes nothing, and the stack stays managed")
	s.Delete(hyperConverged(), foreground)
	harness.WaitFor(s.Cluster, hyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.Equal(t, []string{hcov1.Finalizer}, hc.Finalizers, "the garbage collector has had its turn")
	})
	s.waitUntil(blocked, is(available, yes))
	s.waitDiagnosed("/precious", "--remove-workloads")
	s.Patch(cdi(), `{spec: {priorityClass: by-hand}}`)
	harness.WaitFor(s.Cluster, cdi(), func(t *assert.CollectT, cdi *cdiv1.CDI) { assert.Empty(t, cdi.Spec.PriorityClass) })
	s.assertQuiet()
	s.assertUntouched(everything...)

	t.Log("it can be called off, and the next HyperConverged adopts the components")
	s.annotate(hyperConverged(), hcov1.AnnotationAbandonUninstall, "true")
	s.WaitGone(hyperConverged())
	s.install()
	s.assertUntouched(everything...)

	t.Log("it goes on by itself when the workload is gone")
	s.Delete(hyperConverged())
	s.waitUntil(blocked)
	s.Delete(volume, foreground)
	s.AssertNothingLeft()

	t.Log("or when the strategy changes")
	s.install()
	_, claim = s.usersVolume()
	s.Delete(hyperConverged())
	s.waitUntil(is(complete, no, "UninstallBlocked"))
	s.Patch(hyperConverged(), `{spec: {uninstallStrategy: RemoveWorkloads}}`)
	s.AssertNothingLeft()
	s.WaitGone(claim)
	s.assertUntouched(usersData...)
}

func TestWorkloadsBlockTheDeletionOfCDI(t *testing.T) {
	s := installed(t, harness.NoWebhooks())
	volume, claim := s.usersVolume()
	definitions := cdiCRDs()
	s.WaitExists(definitions...)

	s.Delete(cdi(), foreground)
	s.waitUntil(is(progressing, yes, "CDI is being deleted", "DataVolume "+volume.GetNamespace()+"/precious"))
	s.assertQuiet()
	s.assertUntouched(append(definitions, volume, claim)...)

	s.edit(`{spec: {uninstallStrategy: RemoveWorkloads}}`)
	s.WaitGone(volume, claim)
}

func TestSomeoneElsesCDIIsLeftAlone(t *testing.T) {
	s := newStack(t)
	theirs := &cdiv1.CDI{ObjectMeta: named("", "cdi"), Spec: cdiv1.CDISpec{PriorityClass: "theirs"}}
	s.Create(theirs)
	mark := s.Mark()

	s.Create(hyperConverged())
	s.waitUntil(is(available, no, "CDI cdi was made by someone else", "keelson.dev/adopt"), componentIs("SSP", hcov1.ComponentHealthy))
	s.Delete(hyperConverged())
	s.WaitGone(hyperConverged(), ssp())
	s.assertUntouched(theirs)
	assert.Empty(t, s.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool { return e.Resource == "cdis" }))

	s.Create(hyperConverged())
	s.annotate(theirs, "keelson.dev/adopt", "true")
	s.waitHealthy()
	var all cdiv1.CDIList
	s.List(&all)
	assert.Len(t, all.Items, 1)
	assert.Equal(t, theirs.UID, all.Items[0].UID)
	assert.Empty(t, all.Items[0].Spec.PriorityClass)
	s.uninstall()
}
