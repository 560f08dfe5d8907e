package kind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// A finalizer holds each operation halfway, so that the kill cannot come too late. It is released
// while nobody leads, so the successors have to find out for themselves.
func TestKindPodsKilledHalfway(t *testing.T) {
	const hold, release = `{metadata: {finalizers: [example.com/hold]}}`, `{metadata: {finalizers: null}}`
	k := harness.NewKind(t, "it kills pods")

	t.Log("in mid-install")
	golden := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: sspv1.GoldenImagesNamespace}}
	holder := &corev1.ConfigMap{ObjectMeta: inGoldenNamespace("holder")}
	k.Create(golden, holder)
	k.Patch(holder, hold)
	k.Delete(golden)
	k.Create(hyperConverged())
	waitUnavailable(k, sspv1.GoldenImagesNamespace)
	components := uids(k, ssp(), cdi())

	k.Kill(operators...)
	k.Patch(holder, release)
	k.WaitStarted(operators...)
	waitHealthy(k)
	assert.Equal(t, components, uids(k, ssp(), cdi()))
	k.AssertQuiet(hyperConverged(), ssp(), cdi(), fedora())

	t.Log("in mid-uninstall")
	usersSecret := &corev1.Secret{ObjectMeta: inGoldenNamespace("pull-secret")}
	k.Create(usersSecret)
	cron := &cdiv1.DataImportCron{ObjectMeta: inGoldenNamespace("fedora-image-cron")}
	k.Patch(cron, hold) // both SSP and CDI wait for it
	k.Delete(hyperConverged())
	waitUnavailable(k, "Deleting")
	harness.WaitFor(k.Cluster, cron, func(t *assert.CollectT, cron *cdiv1.DataImportCron) { assert.NotNil(t, cron.DeletionTimestamp) })

	k.Kill(operators...)
	k.Patch(cron, release)
	k.WaitStarted(operators...)
	k.AssertNothingLeft()
	k.Get(usersSecret)
}
