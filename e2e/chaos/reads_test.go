package chaos

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestAFailedReadIsNoOutageOfSSP(t *testing.T) {
	l := newLab(t, setup{bare: true})
	l.Create(the.HyperConverged())
	l.WaitExists(the.DataSource("win11"))
	l.Settle()

	l.proxies[harness.SSP].FailReads("/apis/cdi.kubevirt.io/v1beta1/namespaces/" + sspv1.GoldenImagesNamespace + "/datasources/win11")
	l.Patch(the.DataSource("win11"), `{metadata: {labels: {keelson.dev/owner: null}}}`) // SSP keeps only what has that label in memory.
	ssp := harness.WaitFor(l.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) {
		assert.Contains(t, conditions.Find(ssp.Status.Conditions, conditions.Degraded).Message, "read DataSource")
	})
	assert.True(t, conditions.IsTrue(ssp.Status.Conditions, conditions.Available))
}

func TestHCOWritesNoComponentUntilItHasLookedForUpstream(t *testing.T) {
	l := newLab(t, setup{bare: true})
	l.box.Kill(harness.HCO)
	l.PeerOperator(harness.OperatorNamespace, "hyperconverged-cluster-operator", "1.18.1", map[string]string{"name": "upstream"})
	l.Create(the.HyperConverged())
	waitSays := func(conditionType, fragment string) {
		harness.WaitFor(l.Cluster, l.Unstructured(the.HyperConverged()), func(t *assert.CollectT, hc *unstructured.Unstructured) {
			assert.Contains(t, conditions.Find(conditions.Of(hc), conditionType).Message, fragment)
		})
	}

	mark := l.Mark()
	l.proxies[harness.HCO].Hide("mutatingwebhookconfigurations")
	l.start(harness.HCO)
	waitSays(hcov1.ConditionReconcileComplete, "mutate-hco.kubevirt.io")
	l.proxies[harness.HCO].Hide("")
	waitSays(hcov1.ConditionStandingBack, "hyperconverged-cluster-operator")
	assert.Empty(t, l.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool { return e.Resource == "cdis" || e.Resource == "ssps" }))
}

func (l *lab) awaitHeld(held <-chan struct{}) {
	l.Poll("a pass to make the read that is held", func() bool {
		select {
		case <-held:
			return true
		default:
			return false
		}
	})
}

func TestASlowPassHoldsUpNobodyElse(t *testing.T) {
	l := newLab(t, setup{bare: true})
	l.Create(the.HyperConverged())
	l.WaitExists(the.Cron("fedora-image-cron"))
	l.Settle()

	t.Log("SSP repairs a Role while it is busy with the images.")
	held, release := l.proxies[harness.SSP].HoldRead("/api/v1/namespaces/" + sspv1.GoldenImagesNamespace + "/persistentvolumeclaims")
	defer release()
	l.Patch(the.HyperConverged(), "{spec: {"+withImage("@daily", "")+"}}")
	l.awaitHeld(held)
	l.Delete(roleTarget.new())
	l.WaitExists(roleTarget.new())
	release()
	l.WaitExists(the.Cron("own"))

	t.Log("The stub serves one tenant while it is busy with another.")
	volumeIn := func(namespace string) *corev1.PersistentVolumeClaim {
		l.CreateYAML(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume, metadata: {name: disk, namespace: ` + namespace + `},
spec: {source: {blank: {}}, storage: {resources: {requests: {storage: 1Gi}}}}}`)
		return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "disk"}}
	}
	slow, other := l.Namespace(), l.Namespace()
	held, release = l.proxies[harness.CDI].HoldRead("/apis/cdi.kubevirt.io/v1beta1/namespaces/" + slow + "/datavolumes/disk")
	defer release()
	delayed := volumeIn(slow)
	l.awaitHeld(held)
	l.WaitExists(volumeIn(other))
	release()
	l.WaitExists(delayed)
}

func TestAPassThatOutlivesItsCronStartsNoImport(t *testing.T) {
	l := newLab(t, setup{bare: true, shortGrace: true})
	l.CreateYAML(manifest("{" + withImage("0 3 * * *", "") + "}"))
	cron := the.Cron("own")
	image := l.Import(cron, harness.Digest(1))
	l.Settle()

	held, release := l.proxies[harness.CDI].HoldRead("/apis/cdi.kubevirt.io/v1beta1/namespaces/" + sspv1.GoldenImagesNamespace + "/datasources/own")
	defer release()
	l.Patch(cron, `{metadata: {annotations: {example.com/note: "starts a pass"}}}`)
	l.awaitHeld(held)
	l.Patch(the.HyperConverged(), `{spec: {dataImportCronTemplates: null}}`)
	l.WaitGone(cron, image)
	release()

	l.Settle()
	volumes := &cdiv1.DataVolumeList{}
	l.List(volumes)
	assert.Empty(t, volumes.Items)
}
