package ssp_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/workloads"
)

// waitCrons waits until the golden-image namespace has just these crons, and so no placeholder.
func waitCrons(c *harness.Cluster, names ...string) {
	c.Eventually(func(t *assert.CollectT) {
		var crons cdiv1.DataImportCronList
		assert.NoError(t, c.Client.List(c.Context(), &crons, client.InNamespace(golden)))
		var found []string
		for _, cron := range crons.Items {
			found = append(found, cron.Name)
		}
		assert.ElementsMatch(t, names, found)
	})
}

func TestCronsThatRetainNoneCrossOver(t *testing.T) {
	c := newCluster(t)
	c.Create(the.GoldenNamespace())
	templates := []template{newTemplate("fedora"), newTemplate("custom")}
	var images []client.Object
	for i, marks := range []map[string]string{{ownerLabel: "ssp-operator"}, {managedByLabel: "ssp-operator"}} { // Ours, and upstream's.
		cron := the.Cron(templates[i].Name)
		cron.Labels, cron.Spec = marks, templates[i].Spec
		c.Create(cron)
		image := importImage(c, cron.Spec.ManagedDataSource)
		for _, part := range image {
			harness.WaitFor(c, part, func(t *assert.CollectT, part client.Object) { assert.Contains(t, part.GetLabels(), cleanupLabel) })
		}
		images = append(images, image...)
	}

	t.Log("A restart in the middle changes nothing.")
	ssp := newSSP(templates...)
	c.Create(ssp)
	waitReason(c, ssp, conditions.Progressing, "Removing", "is being replaced")
	c.Restart(harness.SSP)
	waitHealthy(c, ssp)
	waitCrons(c, "fedora-cron", "custom-cron")
	c.AssertQuiet(ssp)
	c.AssertKept(images...)
	for _, template := range templates {
		cron, source := the.Cron(template.Name), the.DataSource(template.Spec.ManagedDataSource)
		c.WaitExists(cron, source)
		assert.Equal(t, cdiv1.RetainAll, cron.Spec.RetentionPolicy)
		assert.Equal(t, digest, cron.Annotations[cdiv1.AnnotationSourceDesiredDigest])
		assert.Equal(t, cron.Status.LastImportedPVC, source.Spec.Source.PVC)
	}
	for _, part := range images {
		assert.NotContains(t, part.GetLabels(), cleanupLabel, part.GetName())
	}
	blocking, err := workloads.Find(t.Context(), c.Client, workloads.DataVolume)
	assert.NoError(t, err)
	assert.Empty(t, blocking, "the images would block an uninstall")

	t.Log("The policy that was asked for still applies.")
	setTemplates(t, c, ssp, templates[0])
	c.Prune(images[3])
	c.WaitGone(images[3:]...)
	c.AssertKept(images[:3]...)
}

func TestACronCrossesOverBesideAUsersDataSource(t *testing.T) {
	c := newCluster(t)
	template, cron, theirs := newTemplate("custom"), the.Cron("custom-cron"), the.DataSource("custom")
	cron.Labels, cron.Spec = map[string]string{ownerLabel: "ssp-operator"}, template.Spec
	c.Create(the.GoldenNamespace(), theirs, cron)
	image := c.Import(cron, digest)

	deploy(c, template)
	waitReplaced(c, cron)
	c.Settle()
	c.AssertKept(image, theirs)
	assert.NotContains(t, theirs.Labels, cronLabel)
}

func TestRetentionBelongsToTheImport(t *testing.T) {
	c := newCluster(t)
	toAll, toNone := newTemplate("raised"), newTemplate("lowered")
	toNone.Spec.RetentionPolicy = cdiv1.RetainAll
	ssp := deploy(c, toAll, toNone)
	raised, lowered := importImage(c, "raised"), importImage(c, "lowered")

	t.Log("Many edits, and a cron that is deleted by hand, lose nothing.")
	for minute := range 10 {
		toAll.Spec.Schedule = fmt.Sprintf("%d * * * *", minute)
		setTemplates(t, c, ssp, toAll, toNone)
		waitHealthy(c, ssp)
	}
	cron := the.Cron(toAll.Name)
	c.Get(cron)
	c.Delete(cron)
	waitReplaced(c, cron)

	t.Log("A higher policy reaches the imports that exist, and a lower one only those to come.")
	toAll.Spec.RetentionPolicy, toNone.Spec.RetentionPolicy = cdiv1.RetainAll, cdiv1.RetainNone
	setTemplates(t, c, ssp, toAll, toNone)
	waitHealthy(c, ssp)
	c.AssertQuiet(ssp)
	c.AssertKept(slices.Concat(raised, lowered)...)
	later := c.Import(the.Cron(toNone.Name), harness.Digest(2))
	assertOnlyTheKeptBlock := func() {
		t.Helper()
		blocking, err := workloads.Find(t.Context(), c.Client, workloads.DataVolume)
		assert.NoError(t, err)
		assert.Equal(t, workloads.Found{"DataVolume " + golden + "/" + lowered[1].GetName(), "DataVolume " + golden + "/" + raised[1].GetName()}, blocking)
	}
	assertOnlyTheKeptBlock()

	setTemplates(t, c, ssp)
	c.Prune(later)
	c.Settle()
	c.AssertKept(slices.Concat(raised, lowered[:2])...)

	t.Log("A returning template lowers nothing either.")
	toAll.Spec.RetentionPolicy = cdiv1.RetainNone
	setTemplates(t, c, ssp, toAll)
	waitHealthy(c, ssp)
	c.Import(the.Cron(toAll.Name), digest)
	c.AssertQuiet(ssp)
	assertOnlyTheKeptBlock()
}

func TestATemplateThatReturnsInTimeKeepsItsImage(t *testing.T) {
	c := newCluster(t)
	template := newTemplate("custom")
	ssp := deploy(c, template)
	image, cron := importImage(c, "custom"), the.Cron(template.Name)
	c.Get(cron)
	broken := c.BrokenWebhook(`{apiGroups: [cdi.kubevirt.io], apiVersions: ["*"], resources: [dataimportcrons], operations: [DELETE]}`, func() error {
		return c.Client.Delete(t.Context(), the.Cron(template.Name), client.DryRunAll)
	})

	t.Log("SSP lets go of the image, and does not get to delete its cron.")
	setTemplates(t, c, ssp)
	waitReason(c, ssp, conditions.Degraded, "RequestFailed", "broken.example.com")
	setTemplates(t, c, ssp, template)
	waitHealthy(c, ssp)
	c.AssertQuiet(ssp)

	t.Log("The image no longer goes with the cron.")
	c.Discard(broken)
	c.Poll("the cron's deletion", func() bool { return c.Client.Delete(t.Context(), cron) == nil })
	waitReplaced(c, cron)
	c.AssertKept(image...)
	for _, part := range image {
		assert.NotContains(t, part.GetLabels(), cleanupLabel, part.GetName())
	}
}

func TestARenamedCronWithANewSourceTakesItsDataSourceOver(t *testing.T) {
	c := newCluster(t)
	template := newTemplate("custom")
	ssp := deploy(c, template)
	importImage(c, "custom")

	template.Name, template.Spec.Template.Spec.Source.Registry.URL = "renamed", "docker://registry.example/another"
	setTemplates(t, c, ssp, template)
	waitCrons(c, template.Name)
	next := c.Import(the.Cron(template.Name), harness.Digest(2))
	harness.WaitFor(c, the.DataSource("custom"), func(t *assert.CollectT, source *cdiv1.DataSource) {
		assert.Equal(t, next.Name, source.Spec.Source.PVC.Name)
	})
}

func TestCronsWaitForCDI(t *testing.T) {
	c := newCluster(t)
	c.Stop(harness.CDI)
	cdi, cron := &cdiv1.CDI{}, the.Cron("fedora-cron")
	cdi.Name = "cdi"
	report := func(available string) {
		c.Patch(cdi, `{status: {conditions: [{type: Available, status: "`+available+`"}]}}`)
	}

	t.Log("The real CDI serves its kinds some seconds before it is Available.")
	report("False")
	ssp := newSSP(newTemplate("fedora"))
	c.Create(ssp)
	waitReason(c, ssp, conditions.Progressing, "WaitingForCDI", "CDI is not available")
	assert.False(t, conditions.IsTrue(ssp.Status.Conditions, conditions.Degraded))

	t.Log("It takes a setting up later still.")
	c.Patch(cdi, `{spec: {config: {insecureRegistries: [registry.example]}}}`)
	report("True")
	waitReason(c, ssp, conditions.Progressing, "WaitingForCDI", "insecure registry registry.example")
	waitCrons(c)
	c.Start(harness.CDI)
	waitHealthy(c, ssp)
	c.Get(cron)

	t.Log("A cron whose one poll has failed is made again when its registry becomes insecure.")
	late, lateCron := newTemplate("custom"), the.Cron("custom-cron")
	late.Spec.Template.Spec.Source.Registry.URL = "docker://late.example:5000/custom"
	setTemplates(t, c, ssp, newTemplate("fedora"), late)
	c.WaitExists(lateCron)
	c.Patch(cdi, `{spec: {config: {insecureRegistries: [late.example:5000]}}}`)
	waitReplaced(c, lateCron)
	c.AssertQuiet(ssp)
	c.AssertKept(cron, lateCron)
}

// The real CDI may be gone, with all crons, before SSP hears of the uninstall.
func TestAnUninstallFindsImagesThatHaveLostTheirCrons(t *testing.T) {
	c := newCluster(t)
	retained, rescued, withCron := newTemplate("retained"), newTemplate("rescued"), newTemplate("with-cron")
	retained.Spec.RetentionPolicy = cdiv1.RetainAll
	ssp := deploy(c, newTemplate("disposable"), retained, rescued, withCron)
	disposable := importImage(c, "disposable")[:2]
	kept := slices.Concat(importImage(c, "retained")[:2], importImage(c, "rescued")[:2], importImage(c, "with-cron")[:2])
	c.Settle()
	c.Get(disposable[0])
	copied := newPVC("disposable-0000000000aa")
	copied.Labels, copied.Annotations = disposable[0].GetLabels(), disposable[0].GetAnnotations()
	c.Create(copied)

	c.Stop(harness.SSP)
	for _, name := range []string{"disposable-cron", retained.Name, rescued.Name} {
		c.Delete(the.Cron(name))
	}
	waitCrons(c, withCron.Name)
	rescued.Spec.RetentionPolicy, withCron.Spec.RetentionPolicy = cdiv1.RetainAll, cdiv1.RetainAll
	setTemplates(t, c, ssp, newTemplate("disposable"), retained, rescued, withCron)
	c.Delete(ssp)
	c.Start(harness.SSP)

	c.WaitGone(append(disposable, ssp, the.Cron(withCron.Name))...)
	c.Settle()
	c.AssertKept(append(kept, copied)...)
}
