package kind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestKindRollingUpgrade(t *testing.T) {
	k := harness.NewKind(t, "it rolls the Deployments to new images")
	require.NotEqual(t, harness.NextVersion, install(k).Status.Versions[0].Version)
	before := uids(k, the.SSP(), the.CDI(), the.DataSource("fedora"))

	k.ApplyNextRelease()
	k.WaitStarted(harness.Operators...)
	harness.WaitFor(k.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.Equal(t, []hcov1.Version{{Name: "operator", Version: harness.NextVersion}}, hc.Status.Versions)
	})
	waitHealthy(k)

	schedule, storage := the.SSP(), the.CDI()
	assert.Equal(t, before, uids(k, schedule, storage, the.DataSource("fedora")), "an upgrade replaces nothing")
	assert.Equal(t, harness.NextVersion, schedule.Status.ObservedVersion)
	assert.Equal(t, harness.NextVersion, storage.Status.ObservedVersion)
	for _, op := range harness.Operators {
		waitDeployment(k, op, corev1.ConditionTrue)
	}
	k.AssertQuiet(the.HyperConverged(), the.SSP(), the.CDI(), the.DataSource("fedora"))

	uninstall(k)
	waitWebhookAnswers(t.Context(), k) // applying the manifest again has not cost the webhook its certificate
}
