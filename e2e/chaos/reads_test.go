package chaos

import (
	"testing"

	"github.com/stretchr/testify/assert"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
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

func TestAPassThatOutlivesItsCronStartsNoImport(t *testing.T) {
	l := newLab(t)
	l.CreateYAML(manifest("{" + withImage("0 3 * * *", "") + "}"))
	cron := the.Cron("own")
	image := l.Import(cron, harness.Digest(1))
	l.Settle()

	held, release := l.proxies[harness.CDI].HoldRead("/apis/cdi.kubevirt.io/v1beta1/namespaces/" + sspv1.GoldenImagesNamespace + "/datasources/own")
	defer release()
	l.Patch(cron, `{metadata: {annotations: {example.com/note: "starts a pass"}}}`)
	l.Eventually(func(t *assert.CollectT) {
		select {
		case <-held:
		default:
			t.Errorf("no pass has read the DataSource")
		}
	})
	l.Patch(the.HyperConverged(), `{spec: {dataImportCronTemplates: null}}`)
	l.WaitGone(cron, image)
	release()

	l.Settle()
	volumes := &cdiv1.DataVolumeList{}
	l.List(volumes)
	assert.Empty(t, volumes.Items)
}
