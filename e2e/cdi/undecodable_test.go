package cdi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func TestAStoredObjectThatDoesNotDecodeTroublesNoOther(t *testing.T) {
	c, cdi := installed(t, harness.NoWebhooks())
	c.DefaultStorageClass("standard")
	storage := `storage: {resources: {requests: {storage: "1` + strings.Repeat("0", 200_000) + `"}}}`
	vast := c.Decode(`
{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume, metadata: {namespace: default, name: vast}, spec: {source: {blank: {}}, ` + storage + `}}
---
{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataImportCron, metadata: {namespace: default, name: vast},
  spec: {schedule: "", managedDataSource: vast, template: {spec: {source: {registry: {url: "docker://registry.example/vast"}}, ` + storage + `}}}}`)
	for _, obj := range vast {
		require.True(t, apierrors.IsInvalid(c.Client.Create(t.Context(), obj.DeepCopy(), client.DryRunAll)), "the schema must refuse the %s", obj.GetKind())
	}

	t.Log("an older schema has let them in")
	c.Stop(harness.CDI)
	for i, name := range []string{cdiv1.DataVolumeCRDName, cdiv1.DataImportCronCRDName} {
		c.Patch(the.CRD(name), `{spec: {versions: [{name: v1beta1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
		c.Eventually(func(collect *assert.CollectT) { assert.NoError(collect, c.Client.Create(t.Context(), vast[i])) })
	}
	c.Start(harness.CDI)
	for _, obj := range vast {
		harness.WaitFor(c, obj, func(t *assert.CollectT, obj *unstructured.Unstructured) {
			assert.Contains(t, fmt.Sprint(obj.Object["status"]), "InvalidSpec")
		})
	}

	t.Log("a claim whose size is too long is no source of a size")
	c.CreateYAML(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: default, name: long},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: "` + strings.Repeat("1", 1000) + `"}}}}`)
	clone := volume("clone")
	clone.Spec = cdiv1.DataVolumeSpec{Source: &cdiv1.DataVolumeSource{PVC: ref("long")}, Storage: &cdiv1.StorageSpec{}}
	c.Create(clone, volume("other"))
	waitCondition(c, clone, "Ready", "False", "NoSize")
	c.WaitExists(claim("other"))
	waitCondition(c, cdi, "Degraded", "False", "AsExpected")

	for _, obj := range vast {
		c.Delete(obj)
		c.WaitGone(obj)
	}
}
