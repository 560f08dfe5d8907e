package cdi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
)

func TestDataVolumesAndDataSources(t *testing.T) {
	c, cdi := installed(t)

	t.Log("values that no client could decode are refused")
	for _, obj := range c.Decode(`
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata: {name: bad, namespace: default}
spec: {source: {blank: {}}, storage: {resources: {requests: {storage: "1e1.5"}}}}
---
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataSource
metadata: {name: bad, namespace: default}
spec: {source: {}}
status: {conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01t00:00:00z"}]}
`) {
		err := c.Client.Create(t.Context(), obj)
		assert.True(t, apierrors.IsInvalid(err), "%s: %v", obj.GetKind(), err)
	}

	t.Log("a DataVolume, its DataSource and an alias say at each step what is missing")
	disk, pvc := volume("disk"), claim("disk")
	source := dataSource("disk", cdiv1.DataSourceSource{PVC: ref("disk")})
	alias := dataSource("alias", cdiv1.DataSourceSource{DataSource: ref("disk")})
	c.Create(alias)
	waitCondition(c, alias, "Ready", "False", "NotFound", "DataSource default/disk")
	c.Create(source)
	waitCondition(c, alias, "Ready", "False", "NotFound", "PVC default/disk")
	c.Create(disk)
	waitCondition(c, disk, "Ready", "False", "NoStorageClass")
	c.DefaultStorageClass("standard")
	waitCondition(c, disk, "Bound", "False", "Pending", "standard")
	c.Bind(pvc)
	assert.True(t, metav1.IsControlledBy(pvc, disk))
	waitCondition(c, disk, "Ready", "False", "NoImporter")
	waitCondition(c, alias, "Ready", "False", "PVCBound", "no importer")
	c.Populate(pvc)
	waitServes(c, source, pvc)
	waitServes(c, alias, pvc)

	t.Log("a finished DataVolume stays, so applying it again changes nothing")
	c.Get(disk)
	assert.Equal(t, cdiv1.DataVolumeSucceeded, disk.Status.Phase)
	finished := disk.ResourceVersion
	c.Patch(disk, `{spec: {source: {blank: {}}, storage: {resources: {requests: {storage: 1Gi}}}}}`)
	assert.Equal(t, finished, disk.ResourceVersion)

	t.Log("a clone takes its size from its source")
	clone := volume("clone")
	clone.Spec = cdiv1.DataVolumeSpec{
		SourceRef: &cdiv1.DataVolumeSourceRef{Kind: "DataSource", Name: "alias"}, Storage: &cdiv1.StorageSpec{},
	}
	c.Create(clone)
	harness.WaitFor(c, claim("clone"), func(t *assert.CollectT, pvc *corev1.PersistentVolumeClaim) {
		assert.Equal(t, "1Gi", pvc.Spec.Resources.Requests.Storage().String())
	})

	t.Log("a user's PVC is ready once it is bound, and adopted only when it is marked")
	own, ownSource := claim("own"), dataSource("own", cdiv1.DataSourceSource{PVC: ref("own")})
	c.Create(own, ownSource)
	waitCondition(c, ownSource, "Ready", "False", "ClaimNotBound")
	c.Bind(own)
	waitServes(c, ownSource, own)
	adopter := volume("own")
	c.Create(adopter)
	waitCondition(c, adopter, "Ready", "False", "ErrResourceExists")
	c.Populate(own)
	waitCondition(c, adopter, "Ready", "True", "Completed")

	t.Log("a claim that the API server refuses shows on its DataVolume alone")
	refused := volume("refused")
	refused.Spec.Storage.AccessModes = []corev1.PersistentVolumeAccessMode{"Sideways"}
	c.Create(refused)
	waitCondition(c, refused, "Ready", "False", "ClaimRefused", "Sideways")
	c.LoseVolume(pvc)
	waitCondition(c, alias, "Ready", "False", "Failed")
	c.Delete(refused)

	c.AssertQuiet(cdi, disk, pvc, source, alias, adopter)
	c.AssertKept(disk, own)
}
