package ssp_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/ownership"
	"keelson.dev/ssp/api/retention"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestAnImageGoesAfterItsGracePeriod(t *testing.T) {
	c := newCluster(t)
	moving := newTemplate("moving")
	ssp := deploy(c, newTemplate("early"), newTemplate("late"), newTemplate("rescued"), newTemplate("repointed"), moving)
	early, late, rescued, repointed, left := importImage(c, "early"), importImage(c, "late"), importImage(c, "rescued"), importImage(c, "repointed"), importImage(c, "moving")

	t.Log("A shorter grace period moves no deadline that is stored.")
	setTemplates(t, c, ssp, newTemplate("late"), moving)
	c.WaitRetired(early[0])
	c.Restart(harness.SSP, harness.Args("--image-grace-period=2s"))
	moving.Namespace = c.Namespace()
	removed := time.Now()
	setTemplates(t, c, ssp, moving)
	deadline := c.WaitRetired(left[0])
	assert.GreaterOrEqual(t, deadline.Sub(removed), 2*time.Second)
	c.WaitGone(late...)
	assert.GreaterOrEqual(t, time.Since(removed), 2*time.Second)

	t.Log("An image that has moved stays past its deadline, until the new place has it.")
	c.Poll("the deadline", func() bool { return time.Now().After(deadline) })
	c.AssertQuiet(ssp)
	c.AssertKept(slices.Concat(early, left)...)
	c.Import(&cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{Namespace: moving.Namespace, Name: moving.Name}}, digest)
	c.WaitGone(left...)

	t.Log("A user can keep a retired import, or put its DataSource to another use.")
	c.Patch(rescued[0], `metadata: {annotations: {keelson.dev/keep: "true"}}`)
	harness.WaitFor(c, rescued[1], func(t *assert.CollectT, volume client.Object) {
		assert.NotContains(t, volume.GetAnnotations(), retention.AnnotationDeleteAfter)
	})
	c.Patch(repointed[2], `spec: {source: {pvc: {name: mine}}}`)
	c.Prune(repointed[0])

	t.Log("A template of another name takes a retired image back into use.")
	renamed := newTemplate("early")
	renamed.Name = "renamed"
	setTemplates(t, c, ssp, renamed, moving)
	next := c.Import(the.Cron(renamed.Name), harness.Digest(2))
	harness.WaitFor(c, the.DataSource("early"), func(t *assert.CollectT, source *cdiv1.DataSource) {
		assert.Equal(t, next.Name, source.Spec.Source.PVC.Name)
	})
	c.AssertQuiet(ssp)
	c.AssertKept(slices.Concat(early, rescued, repointed[2:])...)
	assert.NotContains(t, early[0].GetAnnotations(), retention.AnnotationDeleteAfter)
}

func TestAnEditOfACronsTermsLetsCDICollectNothing(t *testing.T) {
	c := newCluster(t)
	disposable, retained := newTemplate("disposable"), newTemplate("retained")
	retained.Spec.RetentionPolicy = cdiv1.RetainAll
	ssp := deploy(c, disposable, retained)
	imports := func(cron string, digests ...byte) (claims []client.Object) {
		for _, n := range digests {
			claims = append(claims, c.Import(the.Cron(cron), harness.Digest(n)))
		}
		return claims
	}
	own, kept := imports(disposable.Name, 1, 2), imports(retained.Name, 1, 2)
	settle := func(templates ...template) {
		setTemplates(t, c, ssp, templates...)
		waitHealthy(c, ssp)
		c.AssertQuiet(ssp)
		c.AssertKept(slices.Concat(own, kept)...)
	}

	t.Log("Templates of the same names keep one version.")
	slips := []template{*disposable.DeepCopy(), *retained.DeepCopy()}
	for i := range slips {
		slips[i].Spec.ImportsToKeep = new(int32(1))
	}
	settle(slips...)
	c.WaitRetired(own[0])

	t.Log("They import another source, and collect only their own imports.")
	for i := range slips {
		slips[i].Spec.Template.Spec.Source.Registry.URL += "-other"
	}
	settle(slips...)
	outdated := slices.Concat(imports(disposable.Name, 3), imports(retained.Name, 3))
	c.WaitRetired(own[1])
	settle(slips...)
	latest := imports(disposable.Name, 4)[0]
	imports(retained.Name, 4)
	c.WaitGone(outdated...)

	t.Log("The slip is undone.")
	settle(disposable, retained)
	imports(disposable.Name, 2)
	c.WaitRetired(latest)
	settle(disposable, retained)
	for _, claim := range own {
		assert.NotContains(t, claim.GetAnnotations(), retention.AnnotationDeleteAfter)
		assert.Equal(t, disposable.Name, claim.GetLabels()[cronLabel])
	}

	t.Log("A user's DataSource holds a retired import back.")
	theirs := &cdiv1.DataSource{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace(), Name: "mine"}}
	theirs.Spec.Source.PVC = &cdiv1.Reference{Namespace: golden, Name: latest.GetName()}
	c.Create(theirs)
	c.Patch(latest, `metadata: {annotations: {keelson.dev/delete-now: "true"}}`)
	harness.WaitFor(c, latest, func(t *assert.CollectT, claim client.Object) {
		assert.NotContains(t, claim.GetAnnotations(), retention.AnnotationDeleteNow)
	})
	c.Delete(theirs)
	c.Prune(latest)
}

func TestACronThatRetainsNoneIsReplacedByOneForAnotherDataSource(t *testing.T) {
	c := newCluster(t)
	cron := the.Cron("fedora-cron")
	cron.Labels, cron.Spec = map[string]string{ownerLabel: "ssp-operator"}, newTemplate("custom").Spec
	c.Create(the.GoldenNamespace(), cron)
	image := c.Import(cron, digest)

	ssp := deploy(c, newTemplate("fedora"))
	waitReplaced(c, cron)
	c.AssertQuiet(ssp)
	c.AssertKept(image)
}

// Upstream and release 0.1.0 left the policy in the cron's spec, so CDI would delete the image with the cron.
func TestAnUnwantedCronThatRetainsNoneLeavesItsImage(t *testing.T) {
	c := newCluster(t)
	cron := the.Cron("custom-cron")
	cron.Labels, cron.Spec = map[string]string{ownerLabel: "ssp-operator"}, newTemplate("custom").Spec
	ownership.Stamp("DataImportCron", cron)
	c.Create(the.GoldenNamespace(), cron)
	image := importImage(c, "custom")

	ssp := deploy(c)
	waitCrons(c)
	c.AssertQuiet(ssp)
	c.AssertKept(image...)
	c.WaitRetired(image[0])

	setTemplates(t, c, ssp, newTemplate("custom"))
	harness.WaitFor(c, image[0], func(t *assert.CollectT, claim client.Object) {
		assert.NotContains(t, claim.GetAnnotations(), retention.AnnotationDeleteAfter)
		assert.Equal(t, cron.Name, claim.GetLabels()[cronLabel])
	})
}

func TestSeveralArchitecturesStartNoFightOverLabels(t *testing.T) {
	c := newCluster(t)
	labelled, variants := newTemplate("fedora"), newTemplate("custom")
	labelled.Labels = map[string]string{sspv1.LabelArchitecture: "x86"}
	variants.Labels, variants.Annotations = labelled.Labels, map[string]string{sspv1.AnnotationArchitectures: "amd64"}
	ssp := newSSP(labelled, variants)
	ssp.Spec.EnableMultipleArchitectures = new(true)
	c.Create(ssp)
	images := []*corev1.PersistentVolumeClaim{c.Import(the.Cron("fedora-cron"), digest), c.Import(the.Cron("custom-cron-amd64"), digest)}
	sources := []client.Object{the.DataSource("fedora"), the.DataSource("fedora-amd64"), the.DataSource("custom"), the.DataSource("custom-amd64")}
	waitHealthy(c, ssp)
	c.AssertQuiet(append(sources, ssp, the.Cron("fedora-cron"))...)

	t.Log("Retired images go on serving through their aliases.")
	setTemplates(t, c, ssp)
	waitCrons(c)
	waitHealthy(c, ssp)
	c.AssertQuiet(append(sources, ssp)...)
	for i, name := range []string{"fedora", "custom"} {
		c.WaitRetired(images[i])
		harness.WaitFor(c, the.DataSource(name), func(t *assert.CollectT, alias *cdiv1.DataSource) {
			assert.Equal(t, &cdiv1.Reference{Namespace: golden, Name: images[i].Name}, alias.Status.Source.PVC)
		})
		c.Prune(images[i])
	}
	c.WaitGone(sources[2:]...)
	waitTakenBack(c, the.DataSource("fedora-amd64"))
	c.AssertQuiet(ssp)
}
