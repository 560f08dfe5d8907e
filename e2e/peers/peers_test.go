package peers

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const (
	edits     = 50
	editLimit = 20 * time.Second
)

func namespaceNamed(name string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

func TestFromAnEmptyClusterToAVM(t *testing.T) {
	s := besideRealCDI(t)
	s.install(kindenv.Current)
	namespace, cron := s.Namespace(), "tiny-cron"
	registry := s.startRegistry(namespace)
	var image []client.Object
	var vm client.Object

	s.Step("an empty HyperConverged becomes Available", func(t *testing.T) {
		s.neverDegraded(t)
		s.Create(the.HyperConverged())
		s.waitHealthy()
		s.Get(s.kubeVirt())
		status := s.Plugin("", "status")
		assert.Zero(t, status.Status, status.Stdout)
		assert.Contains(t, status.Stdout, "cdi-operator  Running")
	})
	s.Step("founding failure: stuck installing", func(*testing.T) { s.deletedSSPComesBack() })
	s.Step("founding failure: ready while failing", s.failureFailsReadiness)

	s.Step("a golden image is imported from an insecure registry", func(t *testing.T) {
		s.neverDegraded(t)
		s.Patch(the.HyperConverged(), withImage(registry, cron, 0))
		image = s.waitImage(cron)
		s.checkBytes(t, image[0])
	})
	s.Step("a VM that is cloned from it gets its pod", func(t *testing.T) {
		disk := s.cloneImage(namespace)
		s.checkBytes(t, disk)
		vm = s.startVM(namespace, "cloned", `dataVolume: {name: `+disk.GetName()+`}`)
	})

	s.Step("no edit loses the image or sticks", func(t *testing.T) {
		s.neverDegraded(t)
		var slowest time.Duration
		for edit := 1; edit <= edits; edit++ {
			if edit%5 == 0 {
				cron = fmt.Sprint("renamed-", edit)
			}
			start := time.Now()
			s.Patch(the.HyperConverged(), withImage(registry, cron, edit))
			harness.WaitFor(s.Cluster, the.Cron(cron), func(t *assert.CollectT, stored *cdiv1.DataImportCron) {
				assert.Equal(t, fmt.Sprintf("%d 0 1 1 *", edit), stored.Spec.Schedule)
			})
			s.waitImage(cron)
			s.waitHealthy()
			slowest = max(slowest, time.Since(start))
			s.AssertKept(image...)
		}
		t.Logf("the slowest of %d edits took %s", edits, slowest.Round(time.Millisecond))
		assert.Less(t, slowest, editLimit)
		var pollers batchv1.CronJobList
		s.List(&pollers, client.InNamespace(s.cdiNamespace))
		assert.Equal(t, 1, len(pollers.Items), "CDI has kept the pollers of replaced crons")
		s.checkBytes(t, image[0])
	})
	s.Step("founding failure: label loop", func(t *testing.T) { s.staysAtRest(t, the.DataSource(imageName), the.DataSource("fedora")) })

	s.Step("a rollout of KubeVirt is no failure", func(t *testing.T) {
		s.neverDegraded(t)
		s.Patch(the.HyperConverged(), `{spec: {infra: {nodePlacement: {nodeSelector: {kubernetes.io/os: linux}}}}}`)
		s.waitCondition(hcov1.ConditionProgressing, metav1.ConditionTrue, "KubeVirt")
		s.waitHealthy()
		s.staysAtRest(t, the.CDI())
	})
	s.Step("an upgrade restarts no pod of a peer", func(t *testing.T) {
		s.neverDegraded(t)
		s.upgradeTo(t, kindenv.Next)
		s.AssertKept(image...)
	})

	s.Step("nothing is removed from under the VM", func(t *testing.T) {
		for _, obj := range []client.Object{the.HyperConverged(), namespaceNamed(harness.OperatorNamespace), namespaceNamed(s.kubeVirtNamespace)} {
			assert.ErrorContains(t, s.Client.Delete(t.Context(), obj, client.DryRunAll), "workloads", obj.GetName())
		}
		s.Delete(namespaceNamed(namespace))
		s.WaitGone(vm, namespaceNamed(namespace))
	})
	s.Step("founding failure: deletion hangs", func(*testing.T) {
		s.Stop(harness.SSP)
		s.Delete(the.HyperConverged())
		s.WaitGone(the.CDI(), the.CRD(cdiv1.DataSourceCRDName), the.CRD(cdiv1.DataImportCronCRDName))
		s.Start(harness.SSP)
		s.WaitGone(the.HyperConverged())
		s.WaitGone(image...)
	})
	s.Step("founding failure: silent after redeploy", func(*testing.T) {
		s.Create(the.HyperConverged())
		s.waitHealthy()
		s.WaitExists(the.DataSource("fedora"), the.Cron("fedora-image-cron"))
	})
	s.Step("an uninstall leaves nothing", func(*testing.T) {
		s.uninstall()
		s.RemoveInstall()
	})
}

func TestAnUpgradeFromTheFirstRelease(t *testing.T) {
	s := besideRealCDI(t)
	s.install(kindenv.Released)
	namespace, cron := s.Namespace(), "tiny-cron"
	registry := s.startRegistry(namespace)

	t.Log("Release 0.1.0 needs help to find virt-operator, and has to know of the registry before the image.")
	kubeVirt, hc := s.kubeVirt(), the.HyperConverged()
	kubeVirt.SetAnnotations(map[string]string{ownership.AdoptAnnotation: "true"})
	kubeVirt.Object["spec"] = map[string]any{}
	hc.Spec.EnableCommonBootImageImport, hc.Spec.StorageImport = new(false), &hcov1.StorageImport{InsecureRegistries: []string{registry}}
	s.Create(kubeVirt, hc)
	s.waitHealthy()
	s.Patch(hc, withImage(registry, cron, 0))
	image := s.waitImage(cron)
	require.Contains(t, image[0].GetLabels(), cdiv1.LabelDataImportCronCleanup)
	s.waitHealthy()

	s.upgradeTo(t, kindenv.Current)
	harness.WaitFor(s.Cluster, the.Cron(cron), func(t *assert.CollectT, stored *cdiv1.DataImportCron) {
		assert.Equal(t, cdiv1.RetainAll, stored.Spec.RetentionPolicy)
	})
	s.waitImage(cron)
	s.staysAtRest(t, the.DataSource(imageName))
	s.AssertKept(image...)
	s.checkBytes(t, image[0])

	t.Log("The policy that the template asked for still applies.")
	s.Patch(hc, `{spec: {dataImportCronTemplates: null}}`)
	s.Prune(image[0])
	s.WaitGone(image...)
	s.Delete(namespaceNamed(namespace))
	s.uninstall()
	s.RemoveInstall()
}

func TestVMsGetTheirPodsBesideTheStub(t *testing.T) {
	s := newStack(t)
	if s.cdiNamespace != "" {
		t.Skip("needs a cluster without the real CDI")
	}
	s.Install(kindenv.Current, harness.Operators...)
	s.Create(the.HyperConverged())
	s.waitHealthy()

	namespace := s.Namespace()
	s.CreateYAML(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: ` + namespace + `, name: root}, spec: ` + claimSpec + `}`)
	s.startVM(namespace, "from-an-image", `containerDisk: {image: "registry.example/disk:1"}`)
	s.startVM(namespace, "from-a-claim", `persistentVolumeClaim: {claimName: root}`)

	s.Delete(namespaceNamed(namespace))
	s.WaitGone(namespaceNamed(namespace))
	s.uninstall()
	s.RemoveInstall()
}

func (s stack) deletedSSPComesBack() {
	ssp := the.SSP()
	s.Get(ssp)
	s.Delete(ssp)
	harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, next *sspv1.SSP) {
		assert.NotEqual(t, ssp.UID, next.UID)
		assert.True(t, conditions.IsTrue(next.Status.Conditions, conditions.Available))
	})
	s.waitHealthy()
	s.WaitReady(harness.HCO)
}

func (s stack) failureFailsReadiness(t *testing.T) {
	edit := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"annotations": {"probe": ""}}}`))
	webhook := s.BrokenWebhook(`{apiGroups: [ssp.kubevirt.io], apiVersions: ["*"], resources: [ssps], operations: [UPDATE]}`, func() error {
		return s.Client.Patch(t.Context(), the.SSP(), edit, client.DryRunAll)
	})
	s.Patch(the.HyperConverged(), `{spec: {commonTemplatesNamespace: default}}`)
	s.Eventually(func(t *assert.CollectT) {
		_, reason := s.Ready(harness.HCO)
		assert.Contains(t, reason, "broken.example.com")
	})
	s.Delete(webhook)
	s.waitHealthy()
	s.WaitReady(harness.HCO)
}

// staysAtRest waits for a quarter of a minute in which nobody writes to the objects, which a fight never allows.
func (s stack) staysAtRest(t *testing.T, objects ...client.Object) {
	t.Helper()
	var last string
	var since time.Time
	s.Poll("the objects to come to rest", func() bool {
		var versions string
		for _, obj := range append(objects, the.SSP()) {
			s.Get(obj)
			versions += obj.GetResourceVersion() + " "
		}
		if versions != last {
			last, since = versions, time.Now()
		}
		return time.Since(since) > 15*time.Second
	})
	s.waitCondition(conditions.OwnershipContested, metav1.ConditionFalse, "")
}

// upgradeTo expects the peers' resources and pods to stay as they are.
func (s stack) upgradeTo(t *testing.T, release kindenv.Release) {
	t.Helper()
	pods, before, after := s.peersPods(), s.kubeVirt(), s.kubeVirt()
	s.Get(before)
	version := s.waitHealthy().Status.Versions[0].Version

	s.install(release)
	s.waitVersionLeaves(version)
	s.staysAtRest(t, after, the.CDI())
	deploymentID := func(kubeVirt *unstructured.Unstructured) string {
		id, _, _ := unstructured.NestedString(kubeVirt.Object, "status", "targetDeploymentID")
		return id
	}
	assert.Equal(t, deploymentID(before), deploymentID(after))
	assert.Equal(t, pods, s.peersPods())
	t.Logf("%d pods of the peers were compared", len(pods))
}
