package kind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// A finalizer holds each operation halfway, so that the kill cannot come too late. It is released
// while nobody leads, so the successors have to find out for themselves.
func TestKindPodsKilledHalfway(t *testing.T) {
	const hold, release = `{metadata: {finalizers: [example.com/hold]}}`, `{metadata: {finalizers: null}}`
	k := harness.NewKind(t, "it kills pods")

	t.Log("in mid-install")
	golden := the.GoldenNamespace()
	holder := &corev1.ConfigMap{ObjectMeta: the.GoldenObject("holder")}
	k.Create(golden, holder)
	k.Patch(holder, hold)
	k.Delete(golden)
	k.Create(the.HyperConverged())
	waitUnavailable(k, sspv1.GoldenImagesNamespace)
	components := uids(k, the.SSP(), the.CDI())

	k.Kill(harness.Operators...)
	k.Patch(holder, release)
	k.WaitStarted(harness.Operators...)
	waitHealthy(k)
	assert.Equal(t, components, uids(k, the.SSP(), the.CDI()))
	k.AssertQuiet(the.HyperConverged(), the.SSP(), the.CDI(), the.DataSource("fedora"))

	t.Log("in mid-uninstall")
	usersSecret := &corev1.Secret{ObjectMeta: the.GoldenObject("pull-secret")}
	k.Create(usersSecret)
	cron := the.Cron("fedora-image-cron")
	k.Patch(cron, hold) // both SSP and CDI wait for it
	k.Delete(the.HyperConverged())
	waitUnavailable(k, "Deleting")
	harness.WaitFor(k.Cluster, cron, func(t *assert.CollectT, cron *cdiv1.DataImportCron) { assert.NotNil(t, cron.DeletionTimestamp) })

	k.Kill(harness.Operators...)
	k.Patch(cron, release)
	k.WaitStarted(harness.Operators...)
	k.AssertNothingLeft()
	k.Get(usersSecret)
}
