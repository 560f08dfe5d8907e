package cdi_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/ownership"
)

func TestAnImageOutlivesARepair(t *testing.T) {
	c, cdi := installed(t, harness.NoWebhooks())
	c.DefaultStorageClass("standard")
	cron, source := goldenCron("fedora")
	c.Create(cron)
	image := c.Import(cron, harness.Digest(1))

	// SSP gives the current claim its namespace as a second owner.
	home := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
	c.Get(home)
	c.Get(image)
	pin := metav1.OwnerReference{APIVersion: "v1", Kind: "Namespace", Name: home.Name, UID: home.UID}
	c.Patch(image, fmt.Sprintf(`{metadata: {ownerReferences: [{apiVersion: v1, kind: Namespace, name: %s, uid: %s},
  {apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume, name: %s, uid: %s, controller: true}]}}`,
		home.Name, home.UID, image.Name, image.OwnerReferences[0].UID))

	t.Log("the CDI resource of another operator is deleted, but not for an uninstall")
	c.Patch(cdi, `{metadata: {labels: {`+ownership.OwnerLabel+`: hco-operator}}, spec: {uninstallStrategy: RemoveWorkloads}}`)
	c.Delete(cdi)
	c.WaitGone(cdi)
	cdi = install(c)
	c.Settle()
	c.AssertSurvive(image)
	c.Get(image)
	assert.Equal(t, []metav1.OwnerReference{pin}, image.OwnerReferences)

	t.Log("a new cron picks the image up before it knows a digest")
	cron, _ = goldenCron("fedora")
	c.Create(cron)
	waitServes(c, source, image)

	t.Log("it imports nothing anew after the DataVolume CRD was made again")
	c.StartImport(cron, harness.Digest(1))
	crd := the.CRD(cdiv1.DataVolumeCRDName)
	c.Get(crd)
	uid := crd.UID
	c.Delete(crd)
	harness.WaitFor(c, crd, func(t *assert.CollectT, crd *apiextensionsv1.CustomResourceDefinition) {
		assert.NotEqual(t, uid, crd.UID)
	})
	waitCondition(c, cdi, "Available", "True", "DeployCompleted")
	c.Settle()
	waitCondition(c, cron, "UpToDate", "True", "UpToDate", image.Name)
	var volumes cdiv1.DataVolumeList
	c.List(&volumes)
	assert.Empty(t, volumes.Items)

	t.Log("the second owner does not save it from an uninstall")
	c.Delete(cdi)
	c.AssertNothingLeft()
	c.WaitGone(image)
}
