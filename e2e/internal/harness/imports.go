package harness

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/ssp/api/retention"
)

// Digest returns a well-formed image digest that differs for each n from 0 to 255.
func Digest(n byte) string {
	return "sha256:" + strings.Repeat(fmt.Sprintf("%02x", n), 32)
}

// DefaultStorageClass creates a default storage class, without which most imports get no PVC.
func (c *Cluster) DefaultStorageClass(name string) *storagev1.StorageClass {
	c.t.Helper()
	class := &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner: "e2e.keelson.dev/none",
	}
	c.Create(class)
	return class
}

// Bind waits for the claim and gets it bound, in place of a provisioner.
func (c *Cluster) Bind(pvc *corev1.PersistentVolumeClaim) {
	c.t.Helper()
	c.WaitExists(pvc)
	c.backend.setClaimPhase(pvc, corev1.ClaimBound)
}

// LoseVolume makes a bound claim Lost.
func (c *Cluster) LoseVolume(pvc *corev1.PersistentVolumeClaim) {
	c.t.Helper()
	c.backend.setClaimPhase(pvc, corev1.ClaimLost)
}

// Populate binds the claim and marks it as holding its DataVolume's data, in place of an importer.
func (c *Cluster) Populate(pvc *corev1.PersistentVolumeClaim) {
	c.t.Helper()
	c.Bind(pvc)
	c.Patch(pvc, fmt.Sprintf(`{metadata: {annotations: {%q: %q}}}`, cdiv1.AnnotationPopulatedFor, pvc.Name))
}

// StartImport gives the cron a digest, in place of a poller. It returns the import's claim, which may not exist yet.
func (c *Cluster) StartImport(cron *cdiv1.DataImportCron, digest string) *corev1.PersistentVolumeClaim {
	c.t.Helper()
	c.WaitExists(cron)
	c.Patch(cron, fmt.Sprintf(`{metadata: {annotations: {%q: %q}}}`, cdiv1.AnnotationSourceDesiredDigest, digest))
	WaitFor(c, cron, func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
		require.Len(t, cron.Status.CurrentImports, 1)
		assert.Equal(t, digest, cron.Status.CurrentImports[0].Digest)
	})
	return &corev1.PersistentVolumeClaim{
		ObjectMeta: metav1.ObjectMeta{Namespace: cron.Namespace, Name: cron.Status.CurrentImports[0].DataVolumeName},
	}
}

// Import takes the cron through a whole import of the digest, and returns the claim that holds the image.
// It needs a storage class; see [Cluster.DefaultStorageClass].
func (c *Cluster) Import(cron *cdiv1.DataImportCron, digest string) *corev1.PersistentVolumeClaim {
	c.t.Helper()
	pvc := c.StartImport(cron, digest)
	c.Populate(pvc)
	WaitFor(c, cron, func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
		assert.Equal(t, &cdiv1.Reference{Namespace: pvc.Namespace, Name: pvc.Name}, cron.Status.LastImportedPVC)
	})
	return pvc
}

// WaitRetired waits until this very claim has a deadline, and returns that.
func (c *Cluster) WaitRetired(claim client.Object) (deadline time.Time) {
	c.t.Helper()
	WaitFor(c, &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: claim.GetNamespace(), Name: claim.GetName()}},
		func(t *assert.CollectT, now *corev1.PersistentVolumeClaim) {
			deadline, _ = retention.Deadline(now)
			assert.NotZero(t, deadline)
			assert.Equal(t, claim.GetUID(), now.UID)
		})
	return deadline
}

// Prune waits until the claim is retired, and then has SSP delete its import at once.
func (c *Cluster) Prune(claim client.Object) {
	c.t.Helper()
	c.WaitRetired(claim)
	c.Patch(claim, fmt.Sprintf(`{metadata: {annotations: {%s: "true"}}}`, retention.AnnotationDeleteNow))
	c.WaitGone(claim)
}
