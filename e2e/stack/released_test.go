package stack

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/tools/sandbox"
)

func TestAnUpgradeFromTheFirstReleaseKeepsEverything(t *testing.T) {
	const why = "it runs the programs of 0.1.0"
	harness.NeedsSandbox(t, why)
	s := newStack(t, harness.Released(harness.FirstRelease))
	s.Serve(harness.Template)
	s.DefaultStorageClass("standard")
	home, tenant := s.Namespace(), s.Namespace()
	s.CreateYAML(fmt.Sprintf(`
apiVersion: hco.kubevirt.io/v1beta1
kind: HyperConverged
metadata: {name: %s, namespace: %s}
spec: {commonTemplatesNamespace: %s, dataImportCronTemplates: [%s, %s]}`,
		the.HyperConverged().Name, harness.OperatorNamespace, home, retaining("none", cdiv1.RetainNone), retaining("all", cdiv1.RetainAll)))
	released := s.waitHealthy().Status.Versions

	images := map[string]*corev1.PersistentVolumeClaim{}
	for i, name := range []string{"none", "all"} {
		images[name] = s.Import(the.Cron(name), harness.Digest(byte(i)))
		s.Get(images[name])
	}
	s.Settle()
	ours := s.marked()
	var replaced []*cdiv1.DataImportCron
	var crons cdiv1.DataImportCronList
	s.List(&crons)
	for _, cron := range crons.Items {
		if cron.Spec.RetentionPolicy == cdiv1.RetainNone {
			replaced = append(replaced, &cron)
			ours = slices.DeleteFunc(ours, func(obj client.Object) bool { return obj.GetUID() == cron.UID })
		}
	}
	require.NotEmpty(t, replaced)

	copyImage := func(image, name string) (client.Object, *corev1.PersistentVolumeClaim) {
		return s.copyTo(tenant, name, &cdiv1.DataVolume{ObjectMeta: the.GoldenObject(images[image].Name)}),
			&corev1.PersistentVolumeClaim{ObjectMeta: named(tenant, name)}
	}
	volume, disk := copyImage("all", "my-disk")
	s.Populate(disk)

	// That release deletes the other copies, or their data, at once. So they are made while it is down.
	s.Stop(harness.SSP)
	s.Stop(harness.CDI)
	first := func(kind string) client.Object {
		i := slices.IndexFunc(ours, func(obj client.Object) bool {
			return obj.GetObjectKind().GroupVersionKind().Kind == kind && obj.GetNamespace() != harness.OperatorNamespace
		})
		require.GreaterOrEqual(t, i, 0, "that release has made no %s", kind)
		return ours[i]
	}
	lateVolume, lateDisk := copyImage("none", "late-disk")
	source := s.copyTo(tenant, "win11", the.DataSource("win11"))
	copies := []client.Object{s.copyTo(tenant, first("Role").GetName(), first("Role")), s.copyTo(home, "my-template", first("Template"))}

	t.Log("The upgrade keeps every object, but for the crons that would take their images with them.")
	mark := s.Mark()
	s.Sandbox(why).Upgrade()
	s.Start(harness.CDI)
	s.Start(harness.SSP)
	s.Populate(lateDisk)
	harness.WaitFor(s.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.NotEqual(t, released, hc.Status.Versions)
	})
	for _, old := range replaced {
		harness.WaitFor(s.Cluster, the.Cron(old.Name), func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
			assert.NotEqual(t, old.UID, cron.UID)
			assert.Equal(t, cdiv1.RetainAll, cron.Spec.RetentionPolicy)
		})
	}
	s.waitHealthy()
	s.assertQuiet()
	s.AssertKept(ours...)
	for name, image := range images {
		s.AssertKept(image)
		s.waitServes(name, "", image.Name)
	}
	for _, old := range replaced {
		assert.Len(t, s.WritesSince(mark).Where(func(e harness.Entry) bool {
			return e.Resource == "dataimportcrons" && e.Name == old.Name && e.Code == http.StatusCreated && !strings.Contains(e.URI, "dryRun")
		}), 1, "the creations of the cron %s", old.Name)
	}

	t.Log("The users' copies are theirs.")
	s.AssertKept(volume, disk, lateVolume, lateDisk)
	s.AssertUntouched(append(copies, source)...)

	t.Log("An image that is retained outlives its template, until the user deletes it.")
	s.edit(`{spec: {dataImportCronTemplates: [` + retaining("none", cdiv1.RetainNone) + `]}}`)
	s.WaitGone(the.Cron("all"))
	s.AssertKept(images["all"])
	s.deleteDisk(images["all"])

	t.Log("Each copied DataVolume blocks an uninstall, and so does the DataSource.")
	tryUninstall := func() error { return s.Client.Delete(t.Context(), the.HyperConverged(), client.DryRunAll) }
	s.AssertKept(volume, disk, lateVolume, lateDisk)
	for _, blocker := range []*corev1.PersistentVolumeClaim{disk, lateDisk} {
		s.Eventually(func(t *assert.CollectT) { assert.ErrorContains(t, tryUninstall(), tenant+"/"+blocker.Name) })
		s.deleteDisk(blocker)
	}
	s.waitRefused(tryUninstall, tenant+"/"+source.GetName())
	s.Delete(source)
	s.Eventually(func(t *assert.CollectT) { assert.NoError(t, tryUninstall()) })

	t.Log("What that release made is recognised, so the uninstall removes it.")
	s.Delete(the.HyperConverged())
	s.WaitGone(the.HyperConverged(), the.SSP(), the.CDI())
	s.Eventually(func(collect *assert.CollectT) {
		left, err := sandbox.Leftovers(t.Context(), s.Config)
		require.NoError(collect, err)
		assert.Empty(collect, slices.DeleteFunc(left, func(l sandbox.Leftover) bool {
			return slices.ContainsFunc(copies, func(obj client.Object) bool { return obj.GetNamespace() == l.Namespace && obj.GetName() == l.Name })
		}))
	})
	s.WaitGone(slices.DeleteFunc(ours, func(obj client.Object) bool { return obj.GetName() == the.GoldenNamespace().Name })...)
	s.AssertUntouched(copies...)
}

func TestAnUpgradeFromTheLastReleaseKeepsEverything(t *testing.T) {
	const why = "it runs the programs of 0.2.0"
	harness.NeedsSandbox(t, why)
	s := newStack(t, harness.Released(harness.LastRelease))
	s.DefaultStorageClass("standard")
	s.install()
	s.edit(`{spec: {enableCommonBootImageImport: false}}`)
	s.edit(withTemplates(retaining("none", cdiv1.RetainNone), retaining("all", cdiv1.RetainAll), retaining("fedora", cdiv1.RetainAll)))
	images := map[string]*corev1.PersistentVolumeClaim{}
	for _, name := range []string{"none", "all", "fedora"} {
		images[name] = s.Import(the.Cron(name), harness.Digest(1))
	}
	s.edit(`{spec: {scratchSpaceStorageClass: fast, dataImportCronTemplates: [` +
		retaining("none", cdiv1.RetainNone) + `, ` + retaining("all", cdiv1.RetainAll) + `]}}`)
	s.WaitGone(the.Cron("fedora"))
	s.Settle()
	ours, released := s.marked(), s.waitHealthy().Status.Versions

	t.Log("The upgrade keeps every object, and saves the settings that it finds.")
	s.Sandbox(why).Upgrade()
	harness.WaitFor(s.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.NotEqual(t, released, hc.Status.Versions)
	})
	s.waitHealthy()
	s.AssertQuiet(the.HyperConverged(), the.SSP(), the.CDI())
	s.AssertKept(ours...)

	t.Log("Each import has the retention that 0.2.0 gave it, also one whose template had gone by then.")
	s.edit(`{spec: {scratchSpaceStorageClass: null, enableCommonBootImageImport: null, dataImportCronTemplates: null}}`)
	s.WaitRetired(images["none"])
	s.Import(the.Cron(fedoraCron), harness.Digest(1))
	s.Import(the.Cron(fedoraCron), harness.Digest(2))
	assert.NotRegexp(t, "all-|fedora-", s.plugin(0, "", "prune", "--dry-run"))

	s.plugin(0, "", "rollback", "--yes", "1")
	s.waitScratchClass("fast")
	s.waitBackInUse(images["none"], "none")
	s.AssertKept(images["all"], images["fedora"])
}

func retaining(name string, policy cdiv1.RetentionPolicy) string {
	return fmt.Sprintf(`{metadata: {name: %s}, spec: {schedule: "@daily", managedDataSource: %[1]s, retentionPolicy: %s,
  template: {spec: {source: {registry: {url: "docker://mirror.example/%[1]s"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}`, name, policy)
}

// deleteDisk deletes a DataVolume and its claim. The garbage collector can take 30 seconds to learn of the kind.
func (s stack) deleteDisk(claim *corev1.PersistentVolumeClaim) {
	s.t.Helper()
	s.Delete(&cdiv1.DataVolume{ObjectMeta: named(claim.Namespace, claim.Name)})
	require.NoError(s.t, client.IgnoreNotFound(s.Client.Delete(s.t.Context(), claim)))
}

// marked reads all that an uninstall would have to remove.
func (s stack) marked() (objects []client.Object) {
	s.t.Helper()
	found, err := sandbox.Leftovers(s.t.Context(), s.Config)
	require.NoError(s.t, err)
	for _, l := range found {
		kind, err := s.Client.RESTMapper().KindFor(l.Resource.WithVersion(""))
		require.NoError(s.t, err)
		obj := &unstructured.Unstructured{}
		obj.SetGroupVersionKind(kind)
		obj.SetNamespace(l.Namespace)
		obj.SetName(l.Name)
		s.Get(obj)
		objects = append(objects, obj)
	}
	return objects
}

// copyTo does what a user does with an exported object: it keeps the labels and the annotations.
func (s stack) copyTo(namespace, name string, original client.Object) client.Object {
	s.t.Helper()
	s.Get(original)
	obj := original.DeepCopyObject().(client.Object)
	obj.SetNamespace(namespace)
	obj.SetName(name)
	obj.SetResourceVersion("")
	obj.SetManagedFields(nil)
	obj.SetOwnerReferences(nil)
	s.Create(obj)
	return obj
}
