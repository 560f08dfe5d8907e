package cdi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/workloads"
)

func TestCopiesAreTheUsers(t *testing.T) {
	c, cdi := installed(t, harness.NoWebhooks())
	c.DefaultStorageClass("standard")
	cron, source := newCron("fedora", cdiv1.RetainNone)
	cron.Spec.ImportsToKeep = new(int32(0))
	c.Create(cron)
	first := c.Import(cron, harness.Digest(1))
	c.Settle()

	var volumes, claims []client.Object
	for _, home := range []string{namespace, c.Namespace()} {
		volumes = append(volumes, c.Copy(volume(first.Name), first.Name, "mine", `"namespace":"`+namespace, `"namespace":"`+home))
		pvc := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "mine"}}
		c.Populate(pvc)
		claims = append(claims, pvc)
	}
	renamed := c.Copy(source, "fedora", "myos")

	t.Log("copies outlive a collection of old imports, and the cron")
	second := c.Import(cron, harness.Digest(2))
	c.WaitGone(first)
	c.Delete(cron)
	c.WaitGone(second, source)
	c.AssertQuiet()
	c.AssertSurvive(append(append(volumes, claims...), renamed)...)

	t.Log("they block an uninstall, whose advice begins with the step that destroys nothing")
	c.Delete(cdi)
	waitCondition(c, cdi, "Degraded", "True", "UninstallBlocked", "default/mine", volumes[1].GetNamespace()+"/mine",
		". Call it off with the annotation "+cdiv1.AnnotationAbandonUninstall)

	t.Log("their claims outlive an orphaning deletion, and the uninstall")
	c.Delete(renamed)
	for _, copied := range volumes {
		c.Delete(copied, client.PropagationPolicy(metav1.DeletePropagationOrphan))
	}
	c.WaitGone(cdi)
	c.AssertSurvive(claims...)
}

func TestACopiedCronMakesNothingDisposable(t *testing.T) {
	c, cdi := installed(t, harness.NoWebhooks())
	c.DefaultStorageClass("standard")
	cron, source := newCron("myos", cdiv1.RetainAll)
	cron.Labels = map[string]string{workloads.RetentionLabel: "None", workloads.ImageLabel: workloads.ImageProof(namespace, "fedora")}
	c.Create(cron)
	image := c.Import(cron, harness.Digest(1))

	c.Delete(cdi)
	waitCondition(c, cdi, "Degraded", "True", "UninstallBlocked", image.Name)
	c.Delete(cron)
	c.Delete(source)
	c.Delete(volume(image.Name), client.PropagationPolicy(metav1.DeletePropagationOrphan))
	c.WaitGone(cdi)
	c.AssertSurvive(image)
	assert.Equal(t, cron.Labels[workloads.ImageLabel], image.Labels[workloads.ImageLabel])
}
