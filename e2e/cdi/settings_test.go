package cdi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
)

func TestSettingsArePublished(t *testing.T) {
	c, cdi := installed(t)
	config := &cdiv1.CDIConfig{ObjectMeta: metav1.ObjectMeta{Name: "config"}}
	waitOverhead := func(global, ofClass cdiv1.Fraction) {
		t.Helper()
		harness.WaitFor(c, config, func(t *assert.CollectT, config *cdiv1.CDIConfig) {
			require.NotNil(t, config.Status.FilesystemOverhead)
			assert.Equal(t, global, config.Status.FilesystemOverhead.Global)
			assert.Equal(t, ofClass, config.Status.FilesystemOverhead.StorageClass["fast"])
		})
	}
	waitOverhead("0.06", "")

	t.Log("the config follows the CDI resource and the storage classes")
	c.Patch(cdi, `{spec: {config: {insecureRegistries: [a], scratchSpaceStorageClass: fast, filesystemOverhead: {global: "0.1", storageClass: {fast: "0.2"}}}}}`)
	waitOverhead("0.1", "")
	assert.Empty(t, config.Status.ScratchSpaceStorageClass)
	class := c.DefaultStorageClass("fast")
	waitOverhead("0.1", "0.2")
	assert.Equal(t, "fast", config.Status.ScratchSpaceStorageClass)

	t.Log("it is repaired")
	c.Delete(config)
	waitOverhead("0.1", "0.2")
	c.Patch(config, `{spec: {insecureRegistries: [b], preallocation: true}}`)
	harness.WaitFor(c, config, func(t *assert.CollectT, config *cdiv1.CDIConfig) { assert.Equal(t, *cdi.Spec.Config, config.Spec) })

	t.Log("a profile's spec is the user's, and shapes new claims")
	profile := &cdiv1.StorageProfile{ObjectMeta: metav1.ObjectMeta{Name: class.Name}}
	c.WaitExists(profile)
	c.Patch(profile, `{spec: {claimPropertySets: [{accessModes: [ReadWriteMany], volumeMode: Block}]}}`)
	harness.WaitFor(c, profile, func(t *assert.CollectT, profile *cdiv1.StorageProfile) {
		assert.Equal(t, profile.Spec.ClaimPropertySets, profile.Status.ClaimPropertySets)
		assert.Equal(t, class.Provisioner, profile.Status.Provisioner)
	})
	c.CreateYAML(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume, metadata: {name: disk, namespace: default},
  spec: {source: {blank: {}}, storage: {resources: {requests: {storage: 1Gi}}}}}`)
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "disk"}}
	c.WaitExists(claim)
	assert.Equal(t, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}, claim.Spec.AccessModes)
	assert.Equal(t, corev1.PersistentVolumeBlock, *claim.Spec.VolumeMode)
	c.AssertQuiet(cdi, config, profile)

	c.Delete(class)
	c.WaitGone(profile)
}
