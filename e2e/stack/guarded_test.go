package stack

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const removeWorkloads = `{spec: {uninstallStrategy: RemoveWorkloads}}`

func namespaceNamed(name string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: named("", name)}
}

func (s stack) usersDataSource(namespace, name string) client.Object {
	s.t.Helper()
	return s.CreateYAML(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataSource, metadata: {namespace: ` + namespace + `, name: ` + name + `}, spec: {source: {}}}`)[0]
}

// waitGuarded waits until the deletion of each object is refused with the fragment.
func (s stack) waitGuarded(fragment string, objects ...client.Object) {
	s.t.Helper()
	for _, obj := range objects {
		s.waitRefused(func() error { return s.Client.Delete(s.t.Context(), obj, client.DryRunAll) }, fragment)
	}
}

func (s stack) assertUnguarded(objects ...client.Object) {
	s.t.Helper()
	for _, obj := range objects {
		assert.NoError(s.t, s.Client.Delete(s.t.Context(), obj, client.DryRunAll), obj.GetName())
	}
}

func TestUsersDataBlocksWhatWouldTakeItAlong(t *testing.T) {
	s := newStack(t)
	s.DefaultStorageClass("standard")
	ofCDI := func() []client.Object { return append(the.StubCRDs(), the.CRD(cdiv1.CDICRDName), the.CDI()) }

	s.run("the stack's own images block nothing", func(_ *testing.T, s stack) {
		s.filledImage("own")
		s.assertUnguarded(append(ofCDI(), the.GoldenNamespace(), the.HyperConverged(), the.CRD(hcov1.CRDName))...)
	})

	s.run("a DataSource or a cron blocks an uninstall and CDI's deletion", func(t *testing.T, s stack) {
		for _, create := range []func(namespace, name string) client.Object{s.usersDataSource, s.usersCron} {
			namespace := s.Namespace()
			obj := create(namespace, "mine")
			name := obj.GetObjectKind().GroupVersionKind().Kind + " " + namespace + "/mine"
			s.waitGuarded(name, append(ofCDI(), the.HyperConverged(), the.CRD(hcov1.CRDName))...)
			output := s.Plugin("", "uninstall", "--yes")
			require.Equal(t, 1, output.Status)
			assert.Contains(t, output.Stderr, name)
			s.Delete(namespaceNamed(namespace))
			s.WaitGone(namespaceNamed(namespace))
		}
	})

	s.run("so does the backup of a takeover by release 0.2.0, which the CDI resource owns", func(_ *testing.T, s stack) {
		cdi := the.CDI()
		s.Get(cdi)
		backup := &corev1.Secret{ObjectMeta: the.OperatorObject("keelson-takeover")}
		backup.OwnerReferences = []metav1.OwnerReference{{APIVersion: cdiv1.GroupVersion.String(), Kind: "CDI", Name: cdi.Name, UID: cdi.UID}}
		s.Create(backup)
		s.waitGuarded("kubectl hco takeover", cdi, the.CRD(cdiv1.CDICRDName))
		s.uninstall()
		s.WaitGone(backup)
	})

	s.run("a disk blocks the deletion of an image namespace", func(_ *testing.T, s stack) {
		other := s.Namespace()
		s.edit(`{spec: {commonBootImageNamespace: ` + other + `}}`)
		s.assertUnguarded(namespaceNamed(other))
		for _, namespace := range []string{sspv1.GoldenImagesNamespace, other} {
			claim := s.CreateYAML(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: mine, namespace: ` + namespace + `},
  spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}}`)[0]
			s.waitGuarded("PersistentVolumeClaim "+namespace+"/mine", namespaceNamed(namespace))
			s.Discard(claim)
		}
	})

	s.run("a volume blocks the deletion of the real CDI's namespace, and not of a tenant's that looks like it", func(t *testing.T, s stack) {
		usual, tenants := namespaceNamed("cdi"), namespaceNamed(s.Namespace())
		s.Create(usual)
		for _, namespace := range []string{usual.Name, tenants.Name} {
			operator := s.PeerOperator(namespace, "cdi-operator", "v1.65.0", map[string]string{"name": "cdi-operator"})
			t.Cleanup(func() { s.Discard(operator) })
		}
		volume, claim := s.usersVolume()
		s.waitGuarded("cdi-operator runs in this namespace, and workloads exist: DataVolume", usual)
		s.assertUnguarded(tenants)
		s.Discard(volume, claim)
	})

	s.run("the stub guards its resource while hco-operator is down", func(t *testing.T, s stack) {
		volume, claim := s.usersVolume()
		s.Stop(harness.HCO)
		s.waitGuarded("/precious", the.CDI())

		t.Log("and under RemoveWorkloads, holds a deletion of its resource that is no uninstall")
		s.Patch(the.CDI(), removeWorkloads)
		s.Delete(the.CDI())
		s.Poll("the stub to name the volume", func() bool { return strings.Contains(s.statusText(the.CDI()), "/precious") })
		s.AssertSurvive(volume, claim)
		s.annotate(the.CDI(), cdiv1.AnnotationAbandonUninstall, "true")
		s.Start(harness.HCO)
		s.waitHealthy()
		s.AssertSurvive(volume, claim)
		s.Discard(volume, claim)
	})

	s.run("only an uninstall that removes workloads passes", func(_ *testing.T, s stack) {
		volume, claim := s.usersVolume()
		source := s.usersDataSource(volume.GetNamespace(), "mine")
		s.edit(removeWorkloads)
		s.waitHealthy()
		s.waitGuarded("kubectl hco uninstall", append(ofCDI(), namespaceNamed(harness.OperatorNamespace))...)
		s.uninstall()
		s.WaitGone(volume, claim, source)
	})

	s.run("the plugin's passes hco-operator's guard while the other operators are dead", func(t *testing.T, s stack) {
		volume, claim := s.usersVolume()
		disks := s.usersGoldenData()
		s.Stop(harness.CDI)
		s.Stop(harness.SSP)
		output := s.Plugin("", "uninstall", "--yes", "--remove-workloads", "--delete-golden-namespace")
		require.Zero(t, output.Status, output.Stdout+output.Stderr)
		s.WaitGone(append(disks, volume, claim)...)
	})
}

func TestMachinesBlockWhatWouldTakeThemAlong(t *testing.T) {
	s, resource := besideKubeVirt(t)
	s.Serve(harness.VirtualMachine, harness.VirtualMachineInstance)
	ofKubeVirt := []client.Object{resource, harness.KubeVirt.CRD(), harness.VirtualMachine.CRD(), harness.VirtualMachineInstance.CRD()}
	s.assertUnguarded(ofKubeVirt...)

	machine := harness.VirtualMachine.Object(s.Namespace(), "mine")
	s.Create(machine)
	s.Patch(the.HyperConverged(), removeWorkloads)
	s.waitGuarded("VirtualMachine "+machine.GetNamespace()+"/mine", append(ofKubeVirt, namespaceNamed(resource.GetNamespace()))...)
	s.assertUnguarded(the.StubCRDs()...)

	t.Log("virt-operator can remove its CRDs in an uninstall, also after HCO has stopped waiting for it")
	release := s.hold(resource)
	s.Delete(the.HyperConverged())
	s.waitUntil(componentIs("KubeVirt", hcov1.ComponentDeleting))
	s.assertUnguarded(harness.VirtualMachine.CRD())
	s.annotate(the.HyperConverged(), hcov1.AnnotationAbandonUninstall, "true")
	s.WaitGone(the.HyperConverged())
	s.Withdraw(harness.VirtualMachine)
	release()
}

func TestAHandWrittenKubeVirtIsGuardedToo(t *testing.T) {
	s := newStack(t)
	theirs := harness.KubeVirt.Object(s.ServeKubeVirt(s.Namespace(), tested).Namespace, "kubevirt")
	theirs.SetFinalizers([]string{foreignFinalizer})
	s.Serve(harness.VirtualMachine)
	s.Create(theirs, harness.VirtualMachine.Object("default", "mine"), the.HyperConverged())
	s.waitGuarded("VirtualMachine default/mine", theirs, harness.VirtualMachine.CRD())

	t.Log("its owner can still remove it with its machines, by saying so")
	s.Patch(theirs, removeWorkloads)
	s.Delete(theirs)
	s.Withdraw(harness.VirtualMachine)
}

func TestWhatGoesWithAPeersCRDsIsGuarded(t *testing.T) {
	kind := func(apiVersion, name string, scope apiextensionsv1.ResourceScope) harness.StandIn {
		return harness.StandIn{GroupVersionKind: schema.FromAPIVersionAndKind(apiVersion, name), Scope: scope}
	}
	// This KubeVirt serves its pools in a version that Keelson has not heard of.
	pools := kind("pool.kubevirt.io/v7", "VirtualMachinePool", apiextensionsv1.NamespaceScoped)
	snapshots := kind("snapshot.kubevirt.io/v1beta1", "VirtualMachineSnapshot", apiextensionsv1.NamespaceScoped)
	types := kind("instancetype.kubevirt.io/v1beta1", "VirtualMachineClusterInstancetype", apiextensionsv1.ClusterScoped)
	quotas := kind("aaq.kubevirt.io/v1alpha1", "ApplicationAwareResourceQuota", apiextensionsv1.NamespaceScoped)
	s, kubeVirt := besideKubeVirt(t)
	s.Serve(pools, snapshots, types, quotas, harness.AAQ)
	stock := types.Object("", "stock")
	stock.SetLabels(map[string]string{managedBy: "virt-operator"})
	s.Create(stock)
	s.assertUnguarded(the.HyperConverged(), kubeVirt)

	for _, obj := range []*unstructured.Unstructured{pools.Object("default", "mine"), snapshots.Object("default", "mine"), types.Object("", "mine")} {
		s.Create(obj)
		s.waitGuarded(kube.Name(obj.GetKind(), obj), the.HyperConverged(), kubeVirt, snapshots.CRD())
		s.assertUnguarded(the.GoldenNamespace())
		s.Delete(obj)
	}

	t.Log("a quota guards AAQ, also when that is turned off")
	aaq := harness.AAQ.Object("", "aaq-"+hcov1.Name)
	s.Patch(the.HyperConverged(), `{spec: {enableApplicationAwareQuota: true}}`)
	s.WaitExists(aaq)
	quota := quotas.Object("default", "mine")
	s.Create(quota)
	s.waitGuarded("ApplicationAwareResourceQuota default/mine", the.HyperConverged(), aaq, quotas.CRD(), harness.AAQ.CRD())
	s.Restart(harness.HCO, harness.Args("--webhook-port=0"))
	s.Patch(the.HyperConverged(), `{spec: {enableApplicationAwareQuota: false}}`)
	s.Poll("the quota to be named", func() bool { return strings.Contains(s.statusText(the.HyperConverged()), "default/mine") })
	s.waitUntil(is(available, yes), is(degraded, no))
	s.AssertKept(aaq)
	s.Delete(quota)
	s.WaitGone(aaq)
}

func TestOnlyAnUninstallLiftsTheComponentsGuards(t *testing.T) {
	s, kubeVirt := besideKubeVirt(t)
	waitStrategy := func(want string) {
		t.Helper()
		s.Settle()
		harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) { assert.EqualValues(t, want, cdi.Spec.UninstallStrategy) })
		harness.WaitFor(s.Cluster, kubeVirt, func(t *assert.CollectT, kubeVirt *unstructured.Unstructured) {
			assert.Subset(t, kubeVirt.Object["spec"], map[string]any{"uninstallStrategy": want})
		})
	}
	s.Patch(the.HyperConverged(), removeWorkloads)
	waitStrategy("BlockUninstallIfWorkloadsExist")

	t.Log("an uninstall that a policy blocks does not fight over the strategy")
	s.CreateYAML(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: keep}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: [ssp.kubevirt.io], apiVersions: ["*"], operations: [DELETE], resources: [ssps]}]},
  validations: [{expression: "false", message: not today}]}}`)
	s.CreateYAML(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: keep},
  spec: {policyName: keep, validationActions: [Deny]}}`)
	s.waitGuarded("not today", the.SSP())
	s.Delete(the.HyperConverged())
	s.waitUntil(is(complete, no, "not today"))
	s.Get(kubeVirt)
	generation := kubeVirt.GetGeneration()
	assert.Subset(t, kubeVirt.Object["spec"], map[string]any{"uninstallStrategy": "RemoveWorkloads"})
	s.Patch(the.CDI(), `{spec: {priorityClass: by-hand}}`)
	harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) { assert.Empty(t, cdi.Spec.PriorityClass) })
	s.Get(kubeVirt)
	assert.Equal(t, generation, kubeVirt.GetGeneration())

	t.Log("one that is abandoned puts the guards back")
	s.annotate(the.HyperConverged(), hcov1.AnnotationAbandonUninstall, "true")
	s.WaitGone(the.HyperConverged())
	waitStrategy("BlockUninstallIfWorkloadsExist")
}

func TestAnUninstallGoesOnWhenAWorkloadOfAnotherVersionGoes(t *testing.T) {
	pools := harness.StandIn{GroupVersionKind: schema.FromAPIVersionAndKind("pool.kubevirt.io/v7", "VirtualMachinePool"), Scope: apiextensionsv1.NamespaceScoped}
	s := installed(t, harness.NoWebhooks())
	s.Serve(pools)
	pool := pools.Object("default", "mine")
	s.Create(pool)
	s.Delete(the.HyperConverged())
	s.waitUntil(is(complete, no, "VirtualMachinePool default/mine"))
	s.assertQuiet()
	s.Delete(pool)
	s.WaitGone(the.HyperConverged())
}
