package cdi_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/api"
)

func TestUninstallLosesNoData(t *testing.T) {
	c, cdi := installed(t, harness.NoWebhooks())
	c.DefaultStorageClass("standard")
	disk, diskClaim := volume("disk"), claim("disk")
	c.Create(disk)
	c.Populate(diskClaim)
	cron, _ := goldenCron("fedora")
	c.Create(cron)
	image := c.Import(cron, harness.Digest(1))
	crds := the.StubCRDs()
	c.WaitExists(crds...)
	everything := append([]client.Object{disk, diskClaim, cron, image}, crds...)

	t.Log("with no strategy set, a user's DataVolume blocks even a foreground deletion")
	c.Delete(cdi, client.PropagationPolicy(metav1.DeletePropagationForeground))
	waitCondition(c, cdi, "Degraded", "True", "UninstallBlocked", "waits for DataVolume default/disk.")
	assert.Equal(t, api.PhaseDeleting, cdi.Status.Phase)
	c.AssertQuiet(cdi)
	c.AssertKept(everything...)

	t.Log("the stub keeps working meanwhile")
	waitCondition(c, cdi, "Available", "True", "DeployCompleted")
	later := volume("later")
	c.Create(later)
	c.WaitExists(claim("later"))

	t.Log("the uninstall can be called off, and the next CDI resource adopts everything")
	c.Patch(cdi, `{metadata: {annotations: {cdi.kubevirt.io/abandon-uninstall: "true"}}}`)
	c.WaitGone(cdi)
	cdi = install(c)
	c.AssertKept(everything...)

	t.Log("a blocked uninstall goes on when the last workload is gone; golden images do not count")
	c.Patch(cdi, `{spec: {uninstallStrategy: BlockUninstallIfWorkloadsExist}}`)
	ownCron, _ := newCron("own", cdiv1.RetainNone)
	ownSource := dataSource("by-hand", cdiv1.DataSourceSource{})
	c.Create(ownCron, ownSource)
	c.Delete(cdi)
	waitCondition(c, cdi, "Degraded", "True", "UninstallBlocked", "default/disk", "default/later")
	c.Delete(later)
	c.Delete(disk)
	waitCondition(c, cdi, "Degraded", "True", "UninstallBlocked", "waits for DataImportCron default/own, DataSource default/by-hand.")
	c.Delete(ownCron)
	c.Delete(ownSource)
	c.AssertNothingLeft()
	c.AssertQuiet()
}

func TestRemoveWorkloadsSparesTheUsersOwnClaims(t *testing.T) {
	c, cdi := installed(t, harness.NoWebhooks())
	c.DefaultStorageClass("standard")
	own, unrelated := claim("own"), claim("unrelated")
	c.Create(own, unrelated)
	c.Populate(own)
	adopter, made := volume("own"), volume("made")
	cron, _ := newCron("fedora", cdiv1.RetainAll)
	c.Create(adopter, made, cron)
	c.Import(cron, harness.Digest(1))
	waitCondition(c, adopter, "Ready", "True", "Completed")
	c.Patch(made, hold)

	c.Delete(cdi)
	waitCondition(c, cdi, "Degraded", "True", "UninstallBlocked", "default/fedora-", "default/made", "default/own")
	c.Settle()
	mark := c.Mark()

	t.Log("a change of strategy lets it go on, and the status names what it then waits for")
	c.Patch(cdi, `{spec: {uninstallStrategy: RemoveWorkloads}}`)
	waitCondition(c, cdi, "Progressing", "True", "Uninstalling", "DataVolume default/made", "e2e.keelson.dev/hold")
	c.WaitGone(claim("made"))

	t.Log("a restart halfway brings nothing back")
	c.Restart(harness.CDI)
	c.AssertQuiet(cdi)
	c.Patch(made, letGo)
	c.AssertNothingLeft()
	assert.Empty(t, c.WritesSince(mark).Where(func(e harness.Entry) bool {
		return e.Resource != "events" && (e.Verb == "create" || e.Code == http.StatusCreated)
	}))

	c.AssertQuiet()
	c.AssertUntouched(own, unrelated)
	assert.Empty(t, own.OwnerReferences)
	var left corev1.PersistentVolumeClaimList
	c.List(&left)
	assert.Len(t, left.Items, 2)
}
