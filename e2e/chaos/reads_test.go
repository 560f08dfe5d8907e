package chaos

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestAFailedReadIsNoOutageOfSSP(t *testing.T) {
	l := newLab(t)
	l.Create(the.HyperConverged())
	l.WaitExists(the.DataSource("win11"))
	l.Settle()

	l.proxies[harness.SSP].FailReads("/apis/cdi.kubevirt.io/v1beta1/namespaces/" + sspv1.GoldenImagesNamespace + "/datasources/win11")
	l.Patch(the.DataSource("win11"), `{metadata: {labels: {app.kubernetes.io/component: edited}}}`)
	ssp := harness.WaitFor(l.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) {
		assert.Contains(t, conditions.Find(ssp.Status.Conditions, conditions.Degraded).Message, "read DataSource")
	})
	assert.True(t, conditions.IsTrue(ssp.Status.Conditions, conditions.Available))
}
