package kind

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/e2e/internal/harness"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestKindRollingUpgrade(t *testing.T) {
	k := harness.NewKind(t, "it rolls the Deployments to new images")
	require.NotEqual(t, harness.NextVersion, install(k).Status.Versions[0].Version)
	before := uids(k, ssp(), cdi(), fedora())

	k.ApplyNextRelease()
	k.WaitStarted(operators...)
	harness.WaitFor(k.Cluster, hyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.Equal(t, []hcov1.Version{{Name: "operator", Version: harness.NextVersion}}, hc.Status.Versions)
	})
	waitHealthy(k)

	schedule, storage := ssp(), cdi()
	assert.Equal(t, before, uids(k, schedule, storage, fedora()), "an upgrade replaces nothing")
	assert.Equal(t, harness.NextVersion, schedule.Status.ObservedVersion)
	assert.Equal(t, harness.NextVersion, storage.Status.ObservedVersion)
	for _, op := range operators {
		waitDeployment(k, op, corev1.ConditionTrue)
	}
	k.AssertQuiet(hyperConverged(), ssp(), cdi(), fedora())

	uninstall(k)
	waitWebhookAnswers(t.Context(), k) // applying the manifest again has not cost the webhook its certificate
}
