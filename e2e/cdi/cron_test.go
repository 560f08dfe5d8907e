package cdi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/workloads"
)

func TestCronImportsSwitchesOverAndCollects(t *testing.T) {
	c, cdi := installed(t, harness.NoWebhooks())
	cron, source := newCron("fedora", cdiv1.RetainNone)
	cron.Labels = map[string]string{"instancetype.kubevirt.io/default-preference": "fedora"}
	cron.Spec.ImportsToKeep = new(int32(0))
	c.Create(cron)

	t.Log("the cron says what it waits for")
	waitCondition(c, cron, "UpToDate", "False", "NoDigest", cdiv1.AnnotationSourceDesiredDigest)
	waitCondition(c, source, "Ready", "False", "NoSource")
	first := c.StartImport(cron, harness.Digest(1))
	waitCondition(c, cron, "UpToDate", "False", "NoStorageClass")

	t.Log("a pending import follows the default storage class")
	wrong := c.DefaultStorageClass("wrong")
	waitClass(c, first, "wrong")
	c.DefaultStorageClass("right")
	c.Patch(wrong, `{metadata: {annotations: null}}`)
	waitClass(c, first, "right")

	t.Log("a bound one stays where it is")
	c.Bind(first)
	waitCondition(c, cron, "UpToDate", "False", "NoImporter", cdiv1.AnnotationPopulatedFor)
	c.DefaultStorageClass("later")
	c.Settle()
	c.AssertKept(first)

	t.Log("the DataSource moves when an import is complete")
	c.Populate(first)
	waitCondition(c, cron, "UpToDate", "True", "UpToDate")
	waitServes(c, source, first)
	assert.Equal(t, map[string]string{
		"app.kubernetes.io/component":                 "storage",
		"app.kubernetes.io/managed-by":                "cdi-controller",
		"app.kubernetes.io/part-of":                   "e2e",
		"cdi.kubevirt.io/dataImportCron":              "fedora",
		"cdi.kubevirt.io/dataImportCron.cleanup":      "true",
		"instancetype.kubevirt.io/default-preference": "fedora",
		workloads.ImageLabel:                          workloads.ImageProof(namespace, "fedora"),
	}, source.Labels)
	imported := volume(first.Name)
	c.Get(imported)
	assert.Equal(t, "docker://registry.example/fedora@"+harness.Digest(1), imported.Spec.Source.Registry.URL)

	t.Log("an alias inherits the image's labels, but not the cron's")
	alias := dataSource("linux", cdiv1.DataSourceSource{DataSource: ref("fedora")})
	c.Create(alias)
	waitServes(c, alias, first)
	assert.Equal(t, cron.Labels, alias.Labels)

	t.Log("the old image serves until a newer one is complete; an import that is superseded goes")
	superseded := c.StartImport(cron, harness.Digest(2))
	c.WaitExists(superseded)
	c.StartImport(cron, harness.Digest(3))
	c.WaitGone(superseded, volume(superseded.Name))
	waitServes(c, source, first)
	c.AssertKept(first)

	third := c.Import(cron, harness.Digest(3))
	waitServes(c, source, third)
	waitServes(c, alias, third)
	c.WaitGone(first, imported)

	t.Log("crons that cannot work say why")
	rival, _ := newCron("rival", cdiv1.RetainAll)
	rival.Spec.ManagedDataSource = source.Name
	unscheduled, _ := newCron("unscheduled", cdiv1.RetainAll)
	unscheduled.Spec.Schedule = "TZ=UTC"
	c.Create(rival, unscheduled)
	waitCondition(c, rival, "UpToDate", "False", "ErrDataSourceAlreadyManaged", "fedora")
	waitCondition(c, unscheduled, "UpToDate", "False", "BadSchedule")

	c.Settle()
	mark := c.Mark()
	c.Restart(harness.CDI)
	c.AssertQuietSince(mark, cdi, cron, source, third)
	c.AssertKept(third)
}

func TestRetention(t *testing.T) {
	c, _ := installed(t)
	c.DefaultStorageClass("standard")
	cron, source := newCron("fedora", cdiv1.RetainNone)
	keeper, keptSource := newCron("kept", cdiv1.RetainAll)
	c.Create(cron, keeper)
	image, keptImage := c.Import(cron, harness.Digest(1)), c.Import(keeper, harness.Digest(1))
	parts := []client.Object{source, volume(image.Name), image}
	c.WaitExists(keptSource)

	t.Log("as with a full CDI, the clean-up label comes back, except on the DataVolume")
	for _, part := range []client.Object{parts[1], source, image} {
		c.Patch(part, noClean)
	}
	for _, part := range []client.Object{source, image} {
		harness.WaitFor(c, part, func(t *assert.CollectT, part client.Object) {
			assert.Equal(t, "true", part.GetLabels()[cdiv1.LabelDataImportCronCleanup])
		})
	}
	c.AssertQuiet(cron)
	c.Get(parts[1])
	assert.NotContains(t, parts[1].GetLabels(), cdiv1.LabelDataImportCronCleanup)

	t.Log("so the image goes with its cron all the same")
	c.Delete(cron)
	c.Delete(keeper)
	c.WaitGone(source)
	c.Eventually(func(t *assert.CollectT) {
		current := &corev1.PersistentVolumeClaim{}
		require.NoError(t, client.IgnoreNotFound(c.Client.Get(c.Context(), client.ObjectKeyFromObject(image), current)))
		assert.NotEqual(t, image.UID, current.UID, "the DataVolume that is left can only make an empty claim")
	})
	c.Delete(parts[1])
	c.WaitGone(parts...)

	t.Log("a successor picks a retained image up before it knows a digest")
	keeper, _ = newCron("kept", cdiv1.RetainAll)
	c.Create(keeper)
	waitCondition(c, keeper, "UpToDate", "False", "NoDigest")
	assert.Equal(t, ref(keptImage.Name), keeper.Status.LastImportedPVC)
	waitServes(c, keptSource, keptImage)

	t.Log("everything goes as soon as the deletion of the cron begins")
	cron, _ = newCron("fedora", cdiv1.RetainNone)
	cron.Finalizers = []string{"example.com/hold"}
	c.Create(cron)
	c.Import(cron, harness.Digest(1))
	c.Delete(cron)
	c.WaitGone(parts...)
	c.Patch(cron, `{metadata: {finalizers: null}}`)

	t.Log("also when the operator misses the deletion, but not a DataSource that was taken back")
	cron, _ = newCron("fedora", cdiv1.RetainNone)
	c.Create(cron)
	image = c.Import(cron, harness.Digest(2))
	c.Patch(source, `{metadata: {labels: {cdi.kubevirt.io/dataImportCron: null}}, spec: {source: {pvc: {name: mine}}}}`)
	waitCondition(c, cron, "UpToDate", "True", "UpToDate", "left alone")
	c.Stop(harness.CDI)
	c.Delete(cron)
	c.Start(harness.CDI)
	c.WaitGone(image, volume(image.Name))

	c.AssertQuiet(keptSource)
	c.AssertKept(source, keptSource, keptImage)
	assert.Equal(t, ref("mine"), source.Spec.Source.PVC)
}

func waitClass(c *harness.Cluster, pvc *corev1.PersistentVolumeClaim, class string) {
	harness.WaitFor(c, pvc, func(t *assert.CollectT, pvc *corev1.PersistentVolumeClaim) {
		assert.Equal(t, &class, pvc.Spec.StorageClassName)
	})
}
