package stack

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestGoldenImagesForSeveralArchitectures(t *testing.T) {
	harness.NeedsSandbox(t, "it makes up the Nodes")
	s := newStack(t)
	nodes := []*corev1.Node{worker("amd64"), worker("arm64"), worker("ppc64le")}
	for _, node := range nodes {
		s.Create(node)
	}
	s.DefaultStorageClass("standard")
	s.install()

	// One image that is well known, one that is not, and one that a user provides.
	fedora := s.Import(the.Cron("fedora-image-cron"), harness.Digest(1))
	stream10 := s.Import(the.Cron("centos-stream10-image-cron"), harness.Digest(2))
	own := s.CreateYAML(`
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: centos-stream9, namespace: kubevirt-os-images}
spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}`)[0]
	s.Bind(&corev1.PersistentVolumeClaim{ObjectMeta: named(own.GetNamespace(), own.GetName())})
	s.Patch(the.DataSource("centos-stream9"), `metadata: {labels: {`+cdiv1.LabelDataImportCron+`: null}}`)
	s.WaitGone(the.Cron("centos-stream9-image-cron"))

	s.edit(`spec: {featureGates: {enableMultiArchBootImageImport: true}}`)
	for name, claim := range map[string]string{"fedora": fedora.Name, "centos-stream10": stream10.Name, "centos-stream9": own.GetName()} {
		s.waitServes(name, name+"-amd64", claim)
	}
	s.WaitGone(the.Cron("fedora-image-cron"), the.Cron("centos-stream9-image-cron-amd64"))
	s.AssertQuiet(the.HyperConverged(), the.SSP(), the.DataSource("fedora"), the.DataSource("fedora-amd64"))
	s.AssertKept(fedora, stream10, own)

	// The next import reaches the alias, and the one from before the switch is collected.
	newer := s.Import(the.Cron("fedora-image-cron-amd64"), harness.Digest(3))
	s.waitServes("fedora", "fedora-amd64", newer.Name)
	s.WaitGone(fedora)
	s.waitUntil(imageIs("fedora-image-cron", no, "NoDigest: arm64: "))
	arm := s.Import(the.Cron("fedora-image-cron-arm64"), harness.Digest(4))
	s.waitUntil(imageIs("fedora-image-cron", yes, "UpToDate"))

	for _, node := range []*corev1.Node{nodes[2], nodes[1]} {
		s.Delete(node)
	}
	s.WaitGone(the.Cron("fedora-image-cron-arm64"))
	s.Settle()
	s.AssertKept(arm)
	s.WaitRetired(arm)
	s.waitServes("fedora-arm64", "", arm.Name)
	s.Create(worker("arm64"))
	s.waitBackInUse(arm, "fedora-image-cron-arm64")
	s.Delete(nodes[1])
	s.WaitRetired(arm)
	s.plugin(0, "", "prune", "--yes")
	s.WaitGone(arm, the.DataSource("fedora-arm64"))
	s.Delete(nodes[0])
	s.AssertQuiet(the.HyperConverged(), the.SSP())
	s.waitServes("fedora", "fedora-amd64", newer.Name) // With no Node at all, nothing is concluded.

	s.Create(worker("amd64"))
	s.edit(`spec: {featureGates: {enableMultiArchBootImageImport: false}}`)
	for name, claim := range map[string]string{"fedora": newer.Name, "centos-stream10": stream10.Name, "centos-stream9": own.GetName()} {
		s.waitServes(name, "", claim)
		s.WaitGone(the.DataSource(name+"-amd64"), the.DataSource(name+"-arm64"), the.Cron(name+"-image-cron-amd64"))
	}
	s.assertQuiet()
	s.AssertKept(newer, stream10, own)
	s.waitUntil(is(contested, no), imageIs("centos-stream9-image-cron", no, "NoCron"))
	s.uninstall()
	s.AssertUntouched(own)
}

func TestAGoldenImageReportsOnItself(t *testing.T) {
	harness.NeedsSandbox(t, "it needs a cluster with no storage class")
	const name = "fedora-image-cron"
	s := installed(t)
	before := s.waitUntil(imageIs(name, no, "NoDigest"), imageIs("centos-stream10-image-cron", no, "NoDigest")).Status

	claim := s.StartImport(the.Cron(name), harness.Digest(1))
	s.waitUntil(imageIs(name, no, "names no storage class"))
	s.DefaultStorageClass("standard")
	s.Bind(claim)
	s.waitUntil(imageIs(name, no, "NoImporter"))
	s.Populate(claim)
	after := s.waitUntil(imageIs(name, yes, "UpToDate"), imageIs("centos-stream9-image-cron", no, "NoDigest")).Status

	for _, conditionType := range []string{available, progressing, degraded, upgradeable} {
		assert.Equal(t, meta.FindStatusCondition(before.Conditions, conditionType), meta.FindStatusCondition(after.Conditions, conditionType))
	}
	assert.Equal(t, before.DataImportCronTemplates[0], after.DataImportCronTemplates[0], "another image's times stand still")

	s.assertABadImageHarmsNothingElse()
	s.uninstall()
}

func (s stack) assertABadImageHarmsNothingElse() {
	corp, other := imageTemplate("corp", "1Gi", ""), imageTemplate("other", "1Gi", "")
	s.edit(withTemplates(corp))
	claim := s.Import(the.Cron("corp-cron"), harness.Digest(2))
	cron := the.Cron("corp-cron")
	s.Get(cron)
	onlyDegraded := func(image, cause string) {
		s.t.Helper()
		s.waitUntil(is(degraded, yes, image, cause), imageIs(image, no, cause), imageIs("fedora-image-cron", yes, "UpToDate"),
			is(available, yes), is(progressing, no), is(complete, yes), is(upgradeable, yes))
	}

	s.t.Log("An entry turns bad while no webhook is there to refuse it")
	bad := strings.NewReplacer("corp-cron", "corp_cron", "0 0 * * *", "often").Replace(corp)
	s.Restart(harness.HCO, harness.Args("--webhook-port=0"))
	s.Patch(the.HyperConverged(), withTemplates(bad))
	s.Patch(the.HyperConverged(), `spec: {commonTemplatesNamespace: My_Templates}`)
	s.Restart(harness.HCO, harness.NoArgs())
	onlyDegraded("corp_cron", "spec.dataImportCronTemplates[0].metadata.name")
	s.waitUntil(is(degraded, yes, "spec.commonTemplatesNamespace"))

	s.t.Log("It can be moved down the list, and holds back no other")
	s.waitRefused(s.tryEdit(withTemplates(bad, imageTemplate("Other", "1Gi", ""))), "[1].metadata.name")
	s.Patch(the.HyperConverged(), withTemplates(other, bad))
	s.WaitExists(the.Cron("other-cron"))
	onlyDegraded("corp_cron", "spec.dataImportCronTemplates[1].metadata.name")
	s.assertQuiet()
	s.AssertKept(cron, claim)
	s.Patch(the.HyperConverged(), `spec: {commonTemplatesNamespace: null}`)
	s.edit(withTemplates(other, corp))

	s.t.Log("What only SSP can find out is told in the same way")
	s.Patch(the.HyperConverged(), withTemplates(other, strings.Replace(corp, "name: corp-cron", "name: corp-cron, namespace: missing", 1)))
	onlyDegraded("corp-cron", "namespace missing does not exist")
	s.edit(withTemplates(other, corp))
	webhook := s.BrokenWebhook(`{apiGroups: [cdi.kubevirt.io], apiVersions: ["*"], resources: [dataimportcrons], operations: [CREATE]}`, func() error {
		return s.Client.Create(s.t.Context(), &cdiv1.DataImportCron{ObjectMeta: named(cron.Namespace, "probe"), Spec: cron.Spec}, client.DryRunAll)
	})
	s.Patch(the.HyperConverged(), withTemplates(other, corp, imageTemplate("refused", "1Gi", "")))
	onlyDegraded("refused-cron", "failed calling webhook")
	s.Delete(webhook)
	s.waitHealthy()
	s.AssertKept(cron, claim)
}

func worker(architecture string) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: architecture, Labels: map[string]string{"node-role.kubernetes.io/worker": ""}},
		Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{Architecture: architecture}},
	}
}

// imageIs expects a golden image's UpToDate condition, whose reason or message holds the fragment.
func imageIs(name string, status metav1.ConditionStatus, fragment string) expectation {
	return func(t assert.TestingT, hc *hcov1.HyperConverged) {
		ofImage := &hcov1.HyperConverged{ObjectMeta: hc.ObjectMeta}
		for _, image := range hc.Status.DataImportCronTemplates {
			if image.Name == name {
				ofImage.Status.Conditions = image.Status.Conditions
			}
		}
		is(hcov1.ConditionUpToDate, status, fragment)(t, ofImage)
	}
}

// waitServes waits until a DataSource leads to the claim: as an alias of target, or directly if that is empty.
func (s stack) waitServes(name, target, claim string) {
	s.t.Helper()
	s.Eventually(func(t *assert.CollectT) {
		source := the.DataSource(name)
		require.NoError(t, s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(source), source))
		var aliased string
		if alias := source.Spec.Source.DataSource; alias != nil {
			aliased = alias.Name
		}
		assert.Equal(t, target, aliased)
		assert.Equal(t, &cdiv1.Reference{Namespace: source.Namespace, Name: claim}, source.Status.Source.PVC)
	}, "waiting for DataSource %s", name)
}
