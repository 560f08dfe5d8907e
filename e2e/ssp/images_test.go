package ssp_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

var digest = harness.Digest(1)

func TestHandOverAndPruning(t *testing.T) {
	c := newCluster(t)
	ssp := deploy(c, newTemplate("fedora"), newTemplate("custom"))
	fedora, fedoraCron := the.DataSource("fedora"), the.Cron("fedora-cron")
	waitHandedOver(c, fedora, fedoraCron.Name)
	uid := fedora.UID
	importImage(c, "fedora")

	t.Log("With a PVC of their own, a user opts out by removing the label.")
	pvc := newPVC("fedora")
	c.Create(pvc)
	c.Patch(fedora, `metadata: {labels: {cdi.kubevirt.io/dataImportCron: null}}`)
	waitTakenBack(c, fedora)
	c.WaitGone(fedoraCron)
	c.AssertQuiet(ssp, fedora)

	t.Log("They opt in again with any value.")
	c.Patch(fedora, `metadata: {labels: {cdi.kubevirt.io/dataImportCron: please}}`)
	waitHandedOver(c, fedora, fedoraCron.Name)
	c.AssertQuiet(ssp, fedora)
	c.AssertKept(pvc)

	t.Log("Updates also resume when their PVC goes.")
	c.Patch(fedora, `metadata: {labels: {cdi.kubevirt.io/dataImportCron: null}}`)
	c.WaitGone(fedoraCron)
	c.Delete(pvc)
	waitHandedOver(c, fedora, fedoraCron.Name)

	t.Log("What is no longer wanted is pruned, and no cron takes a DataSource of SSP's with it.")
	image := importImage(c, "fedora")
	setTemplates(t, c, ssp)
	c.Patch(ssp, `spec: {cluster: {controlPlaneArchitectures: [arm64]}}`)
	c.WaitGone(fedoraCron, the.Cron("custom-cron"), the.DataSource("custom"), the.DataSource("win11"))
	c.Prune(image[0])
	waitTakenBack(c, fedora)
	waitHealthy(c, ssp)
	c.AssertQuiet(ssp, fedora)
	assert.Equal(t, uid, fedora.UID)
}

func TestReplacingACronKeepsItsImage(t *testing.T) {
	c := newCluster(t)
	templates := []template{newTemplate("fedora"), newTemplate("custom")}
	ssp := deploy(c, templates...)
	images := slices.Concat(importImage(c, "fedora"), importImage(c, "custom"))
	c.Settle()
	start := c.Mark()

	editAll := func(edit func(*template)) {
		for i := range templates {
			edit(&templates[i])
		}
		setTemplates(t, c, ssp, templates...)
		waitHealthy(c, ssp)
	}
	assertImagesKept := func() {
		c.AssertQuiet(ssp)
		c.AssertKept(images...)
		for _, template := range templates {
			replacement, source := the.Cron(template.Name), the.DataSource(template.Spec.ManagedDataSource)
			c.WaitExists(replacement, source)
			assert.Equal(t, template.Spec.Schedule, replacement.Spec.Schedule)
			assert.Equal(t, digest, replacement.Annotations[cdiv1.AnnotationSourceDesiredDigest])
			assert.Equal(t, template.Name, source.Labels[cronLabel])
			assert.Equal(t, replacement.Status.LastImportedPVC, source.Spec.Source.PVC)
		}
	}

	t.Log("Another spelling of the same spec replaces nothing.")
	editAll(func(t *template) {
		t.Spec.GarbageCollect = cdiv1.GarbageCollectOutdated
		t.Spec.Template.Spec.PVC.Resources.Requests[corev1.ResourceStorage] = resource.MustParse("1073741824")
	})
	assert.Empty(t, c.WritesSince(start).By(harness.SSP).Where(func(e harness.Entry) bool { return e.Resource != "ssps" }))

	t.Log("A new schedule.")
	editAll(func(t *template) { t.Spec.Schedule = "@hourly" })
	assertImagesKept()

	t.Log("A new name.")
	editAll(func(t *template) { t.Name += "-renamed" })
	c.WaitGone(the.Cron("fedora-cron"), the.Cron("custom-cron"))
	assertImagesKept()

	t.Log("A restart between the deletion and the creation.")
	held := the.Cron(templates[0].Name)
	c.Patch(held, `metadata: {finalizers: [example.com/hold]}`)
	templates[0].Spec.Schedule = "@daily"
	setTemplates(t, c, ssp, templates...)
	waitReason(c, ssp, conditions.Progressing, "Removing", held.Name, "example.com/hold")
	c.Stop(harness.SSP)
	c.Patch(held, `metadata: {finalizers: null}`)
	c.Settle()
	c.Start(harness.SSP)
	waitReplaced(c, held)
	waitHealthy(c, ssp)
	c.AssertQuiet(ssp)
	c.AssertKept(images...)
	fedora := the.DataSource("fedora")
	waitHandedOver(c, fedora, held.Name)
	assert.Equal(t, images[0].GetName(), fedora.Spec.Source.PVC.Name)
}

func TestBadTemplatesHoldBackNothingElse(t *testing.T) {
	c := newCluster(t, harness.NoWebhooks())
	ssp := deploy(c, newTemplate("fedora"))
	lastGood, fedora := the.Cron("fedora-cron"), the.DataSource("fedora")
	c.Get(lastGood)

	t.Log("A bad schedule, and a namespace that does not exist.")
	badSchedule, homeless := newTemplate("fedora"), newTemplate("custom")
	badSchedule.Spec.Schedule, homeless.Namespace = "often", "later"
	setTemplates(t, c, ssp, badSchedule, homeless, newTemplate("ubuntu"))
	waitReason(c, ssp, conditions.Degraded, "InvalidTemplate", `schedule "often"`, "namespace later does not exist")
	assert.True(t, isAvailable(ssp))
	c.WaitExists(the.Cron("ubuntu-cron"))
	c.AssertQuiet(ssp)

	t.Log("A spec that only the API server can judge.")
	refused := newTemplate("fedora")
	refused.Name, refused.Spec.Template.Spec.PVC = "renamed", nil
	setTemplates(t, c, ssp, refused, homeless)
	waitReason(c, ssp, conditions.Degraded, "InvalidTemplate", "exactly one of pvc and storage")
	assert.True(t, isAvailable(ssp))
	c.AssertKept(lastGood)
	waitHandedOver(c, fedora, lastGood.Name)

	t.Log("Each heals when its cause is gone.")
	setTemplates(t, c, ssp, newTemplate("fedora"), homeless)
	waitReason(c, ssp, conditions.Degraded, "InvalidTemplate", "namespace later")
	c.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "later"}})
	waitHealthy(c, ssp)
	c.WaitExists(&cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{Namespace: "later", Name: homeless.Name}})

	t.Log("Someone's finalizer on that cron is no outage.")
	theirs := &cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{Namespace: "later", Name: homeless.Name}}
	c.Patch(theirs, `metadata: {finalizers: [example.com/hold]}`)
	c.Delete(theirs)
	waitReason(c, ssp, conditions.Progressing, "Removing", "example.com/hold")
	assert.True(t, isAvailable(ssp))
	c.Patch(theirs, `metadata: {finalizers: null}`)
	waitHealthy(c, ssp)

	t.Log("A volume that cannot be relabelled holds back only its own cron.")
	claim, retained := importImage(c, "fedora")[0], newTemplate("fedora")
	retained.Spec.RetentionPolicy = cdiv1.RetainAll
	c.Settle()
	broken := c.BrokenWebhook(`{apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims], operations: [UPDATE]}`, func() error {
		return c.Client.Patch(t.Context(), claim, c.MergePatch(`metadata: {labels: {probe: "true"}}`), client.DryRunAll)
	})
	setTemplates(t, c, ssp, retained, homeless, newTemplate("another"))
	c.WaitExists(the.Cron("another-cron"))
	c.Discard(broken)
	waitHealthy(c, ssp)

	t.Log("A quantity that the schema admits and Go does not stops neither a restart nor the deletion.")
	unreadable := &unstructured.Unstructured{}
	unreadable.SetGroupVersionKind(sspv1.GroupVersion.WithKind("SSP"))
	unreadable.SetNamespace(ssp.Namespace)
	unreadable.SetName(ssp.Name)
	c.Stop(harness.SSP)
	c.Patch(unreadable, `spec: {commonTemplates: {dataImportCronTemplates: [{metadata: {name: odd}, spec: {
  schedule: "", managedDataSource: odd, template: {spec: {storage: {resources: {requests: {storage: "1e1.5"}}}}}}}]}}`)
	c.Start(harness.SSP)
	harness.WaitFor(c, unreadable, func(t *assert.CollectT, ssp *unstructured.Unstructured) {
		status, err := json.Marshal(ssp.Object["status"])
		require.NoError(t, err)
		assert.Contains(t, string(status), `The spec cannot be read: spec.commonTemplates: Invalid value: template \"odd\"`)
	})
	c.AssertQuiet(unreadable)
	c.AssertKept(lastGood)
	c.Delete(unreadable)
	c.WaitGone(unreadable)
	assert.Empty(t, owned(c))
	c.AssertQuiet()
}

// importImage finishes an import, and returns its PVC, its DataVolume and the DataSource.
func importImage(c *harness.Cluster, name string) []client.Object {
	pvc := c.Import(the.Cron(name+"-cron"), digest)
	source := harness.WaitFor(c, the.DataSource(name), func(t *assert.CollectT, source *cdiv1.DataSource) {
		assert.Equal(t, &cdiv1.Reference{Namespace: golden, Name: pvc.Name}, source.Spec.Source.PVC)
	})
	volume := &cdiv1.DataVolume{ObjectMeta: the.GoldenObject(pvc.Name)}
	c.WaitExists(pvc, volume)
	return []client.Object{pvc, volume, source}
}

func waitHandedOver(c *harness.Cluster, source *cdiv1.DataSource, cronName string) {
	harness.WaitFor(c, source, func(t *assert.CollectT, source *cdiv1.DataSource) {
		assert.Equal(t, cronName, source.Labels[cronLabel])
		assert.Equal(t, "cdi-controller", source.Labels[managedByLabel])
		assert.Equal(t, "ssp-operator", source.Labels[ownerLabel])
	})
}

func waitTakenBack(c *harness.Cluster, source *cdiv1.DataSource) {
	harness.WaitFor(c, source, func(t *assert.CollectT, source *cdiv1.DataSource) {
		assert.NotContains(t, source.Labels, cronLabel)
		assert.NotContains(t, source.Labels, cleanupLabel)
		assert.Equal(t, "ssp-operator", source.Labels[managedByLabel])
		assert.Equal(t, cdiv1.DataSourceSource{PVC: &cdiv1.Reference{Namespace: golden, Name: source.Name}}, source.Spec.Source)
	})
}
