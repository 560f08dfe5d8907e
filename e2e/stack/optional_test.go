package stack

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func kubeVirt() *unstructured.Unstructured {
	return harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName)
}

func networkAddons() *unstructured.Unstructured {
	return harness.NetworkAddonsConfig.Object("", hcov1.NetworkAddonsName)
}

func priorityClass() *schedulingv1.PriorityClass {
	return &schedulingv1.PriorityClass{ObjectMeta: named("", "kubevirt-cluster-critical")}
}

// reportDeployed does the part of KubeVirt's, or the network add-ons', operator.
func (s stack) reportDeployed(obj *unstructured.Unstructured, version string) {
	s.t.Helper()
	s.WaitExists(obj)
	s.PatchStatus(obj, fmt.Sprintf(`{status: {observedGeneration: %d, observedKubeVirtVersion: %s, observedVersion: %[2]s,
  conditions: [{type: Available, status: "True"}]}}`, obj.GetGeneration(), version))
}

func (s stack) waitSpec(obj *unstructured.Unstructured, want any, path ...string) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, obj, func(t *assert.CollectT, obj *unstructured.Unstructured) {
		got, _, _ := unstructured.NestedFieldNoCopy(obj.Object, append([]string{"spec"}, path...)...)
		assert.EqualValues(t, want, got, "%v", path)
	})
}

func TestOptionalComponentsComeAndGo(t *testing.T) {
	s := installed(t, harness.NoWebhooks(), harness.With(harness.HCO, harness.Env("KUBEVIRT_VERSION", "v2"), harness.Env("NETWORK_ADDONS_VERSION", "v2")))
	notInstalled := []expectation{componentIs("KubeVirt", hcov1.ComponentNotInstalled), componentIs("NetworkAddonsConfig", hcov1.ComponentNotInstalled)}
	s.waitUntil(notInstalled...)

	s.PeerOperator(harness.OperatorNamespace, "virt-operator", "v1", map[string]string{"kubevirt.io": "virt-operator"})
	arrive := func() {
		s.Serve(harness.KubeVirt, harness.NetworkAddonsConfig)
		s.waitUntil(is(available, no, "KubeVirt has no conditions", "NetworkAddonsConfig has no conditions"))
		s.reportDeployed(kubeVirt(), "v1")
		s.reportDeployed(networkAddons(), "v2")
		s.waitUntil(is(available, yes), is(progressing, yes, "KubeVirt is at version v1, not yet v2"))
		s.reportDeployed(kubeVirt(), "v2")
		assert.Len(t, s.waitHealthy().Status.RelatedObjects, 5)
	}
	arrive()
	s.Delete(priorityClass())
	s.WaitExists(priorityClass())
	s.AssertQuiet(kubeVirt(), networkAddons(), priorityClass())

	s.Withdraw(harness.KubeVirt, harness.NetworkAddonsConfig)
	s.waitUntil(is(degraded, yes, "KubeVirt was installed", "NetworkAddonsConfig was installed", hcov1.AnnotationForgetComponents))
	s.annotate(the.HyperConverged(), hcov1.AnnotationForgetComponents, "KubeVirt,NetworkAddonsConfig")
	s.waitUntil(notInstalled...)
	s.WaitGone(priorityClass())
	s.waitHealthy()
	arrive()

	t.Log("virtual machines block the uninstall, which then goes on in parallel")
	s.Serve(harness.VirtualMachine, harness.VirtualMachineInstance)
	vm, instance := harness.VirtualMachine.Object("default", "vm"), harness.VirtualMachineInstance.Object("default", "instance")
	s.Create(vm, instance)
	release := s.hold(kubeVirt())
	s.Delete(the.HyperConverged())
	s.waitUntil(is(complete, no, "VirtualMachine default/vm", "VirtualMachineInstance default/instance"))
	s.Delete(vm)
	s.Delete(instance)
	s.WaitGone(the.SSP(), the.CDI(), networkAddons())
	s.Get(priorityClass())
	release()
	s.AssertNothingLeft()
}

func TestKubeVirtsOwnInstallIsLeftAlone(t *testing.T) {
	s := newStack(t)
	s.Serve(harness.KubeVirt)
	theirs, theirClass := harness.KubeVirt.Object("default", "kubevirt"), priorityClass()
	s.Create(theirs, theirClass)
	s.Create(the.HyperConverged())
	s.waitUntil(is(available, no, "KubeVirt default/kubevirt was made by someone else"), componentIs("SSP", hcov1.ComponentHealthy))

	s.Delete(theirs)
	s.reportDeployed(kubeVirt(), "v1")
	s.waitHealthy()
	s.uninstall()
	s.AssertUntouched(theirClass)
}

func TestNodesShapeTheComponents(t *testing.T) {
	harness.NeedsSandbox(t, "it makes up the Nodes")
	s := newStack(t)
	s.ServeKubeVirt(harness.OperatorNamespace, tested)
	hc := the.HyperConverged()
	s.Create(hc)
	s.waitSpec(kubeVirt(), 1, "infra", "replicas")

	var nodes []*corev1.Node
	for i, role := range []string{"control-plane", "control-plane", "worker", "worker"} {
		node := &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", i), Labels: map[string]string{"node-role.kubernetes.io/" + role: ""}},
			Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{Architecture: map[string]string{"control-plane": "amd64", "worker": "arm64"}[role]}},
		}
		s.Create(node)
		nodes = append(nodes, node)
	}
	s.waitSpec(kubeVirt(), "LiveMigrate", "configuration", "evictionStrategy")
	s.waitSpec(kubeVirt(), nil, "infra")
	s.waitSpec(kubeVirt(), "arm64", "configuration", "architectureConfiguration", "defaultArchitecture")
	harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) {
		assert.Equal(t, &sspv1.Cluster{ControlPlaneArchitectures: []string{"amd64"}, WorkloadArchitectures: []string{"arm64"}}, ssp.Spec.Cluster)
	})
	s.reportDeployed(kubeVirt(), "v1")
	healthy := s.waitHealthy()
	assert.Equal(t, new(true), healthy.Status.InfrastructureHighlyAvailable)
	assert.Equal(t, hcov1.NodeInfo{
		ControlPlaneArchitectures: []string{"amd64"}, WorkloadsArchitectures: []string{"arm64"}, DefaultWorkloadArchitecture: "arm64",
	}, healthy.Status.NodeInfo)
	assert.Equal(t, hc.Generation, healthy.Generation, "HCO never writes the spec")

	t.Log("the webhook knows the Nodes too: with these, there is no infra to remove")
	s.waitRefused(func() error {
		return s.Client.Patch(t.Context(), the.HyperConverged(), mergePatch(`{"metadata": {"annotations": {"`+hcov1.AnnotationKubeVirtPatch+
			`": "[{\"op\": \"remove\", \"path\": \"/spec/infra\"}]"}}}`), client.DryRunAll)
	}, hcov1.AnnotationKubeVirtPatch)

	s.Settle()
	mark := s.Mark()
	for i := range 20 {
		s.PatchStatus(nodes[0], fmt.Sprintf(`{status: {conditions: [{type: Ready, status: "True", lastHeartbeatTime: "2030-01-01T00:00:%02dZ"}]}}`, i))
	}
	s.AssertQuietSince(mark)
	assert.Empty(t, s.RequestsSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool { return e.Resource != "leases" }), "a heartbeat caused work")

	t.Log("the defaults outlast Nodes that are away, until they are given up")
	s.Delete(nodes[1])
	s.Delete(nodes[3])
	s.waitUntil(is(hcov1.ConditionClusterWarnings, yes, "a drain waits", "keelson.dev/spare-nodes"))
	s.Restart(harness.HCO)
	s.AssertQuiet(the.HyperConverged())
	s.waitSpec(kubeVirt(), "LiveMigrate", "configuration", "evictionStrategy")
	s.waitSpec(kubeVirt(), nil, "infra")
	s.annotate(kubeVirt(), "keelson.dev/spare-nodes", "")
	s.waitSpec(kubeVirt(), 1, "infra", "replicas")
	s.waitSpec(kubeVirt(), "None", "configuration", "evictionStrategy")
	s.waitUntil(is(hcov1.ConditionClusterWarnings, yes, "a drain stops virtual machines"))

	t.Log("with no worker role, a Node counts unless a taint keeps virtual machines off it")
	s.Patch(nodes[0], `{spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}}`)
	s.Patch(nodes[2], `{metadata: {labels: null}}`)
	s.Settle()
	s.waitSpec(kubeVirt(), "None", "configuration", "evictionStrategy")
	s.Patch(nodes[0], `{spec: {taints: null}}`)
	s.waitSpec(kubeVirt(), "LiveMigrate", "configuration", "evictionStrategy")
}

func TestBadInputPastAdmissionKeepsTheLastGoodComponent(t *testing.T) {
	s := newStack(t, harness.NoWebhooks())
	s.ServeKubeVirt(harness.OperatorNamespace, tested)
	s.Serve(harness.NetworkAddonsConfig)
	s.CreateYAML(`
apiVersion: hco.kubevirt.io/v1beta1
kind: HyperConverged
metadata:
  name: kubevirt-hyperconverged
  namespace: kubevirt-hyperconverged
  annotations: {containerizeddataimporter.kubevirt.io/jsonpatch: '[{"op": "add", "path": "/spec/priorityClass", "value": "high"}]'}
spec: {workloadUpdateStrategy: {workloadUpdateMethods: []}}`)
	s.reportDeployed(kubeVirt(), "v1")
	s.reportDeployed(networkAddons(), "v1")
	s.waitHealthy()
	s.waitUntil(is(hcov1.ConditionTaintedConfiguration, yes, "UnsupportedFeatureAnnotation", hcov1.AnnotationCDIPatch))

	s.Restart(harness.HCO)
	s.assertQuiet()
	hc := s.waitHealthy()
	assert.Equal(t, []string{}, hc.Spec.WorkloadUpdateStrategy.WorkloadUpdateMethods)
	s.waitSpec(kubeVirt(), nil, "workloadUpdateStrategy", "workloadUpdateMethods")

	mark := s.Mark()
	s.Patch(the.HyperConverged(), `
metadata: {annotations: {containerizeddataimporter.kubevirt.io/jsonpatch: '[{"op": "remove", "path": "/metadata/labels"}]'}}
spec: {liveMigrationConfig: {bandwidthPerMigration: "1e1.5"}, kubeSecondaryDNSNameServerIP: nowhere, commonTemplatesNamespace: moved}`)
	s.waitUntil(is(available, yes), is(complete, no, "spec.liveMigrationConfig.bandwidthPerMigration", "spec.kubeSecondaryDNSNameServerIP", hcov1.AnnotationCDIPatch))
	harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) { assert.Equal(t, "moved", ssp.Spec.CommonTemplates.Namespace) })
	s.assertQuiet()
	assert.Empty(t, s.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool {
		return e.Resource == "kubevirts" || e.Resource == "cdis" || e.Resource == "networkaddonsconfigs"
	}))

	t.Log("a misspelt field in a patch is named, by the served CRD")
	s.annotate(the.HyperConverged(), hcov1.AnnotationCDIPatch, `[{\"op\": \"add\", \"path\": \"/spec/priorityClas\", \"value\": \"x\"}]`)
	s.waitUntil(is(complete, no, "spec.priorityClas is not in its CRD; did you mean priorityClass?"))
	s.uninstall()
}

func TestThePriorityClassStaysWhileKubeVirtsKindDoesNotAnswer(t *testing.T) {
	harness.NeedsSandbox(t, "it leaves a CRD that serves nothing")
	s := newStack(t)
	s.ServeKubeVirt(harness.OperatorNamespace, tested)
	s.Create(the.HyperConverged())
	s.WaitExists(kubeVirt())
	s.waitUntil(is(available, no, "KubeVirt has no conditions"))
	class := priorityClass()
	s.WaitExists(class)

	// To an operator that starts, this looks like an API server whose discovery is still empty.
	s.Stop(harness.HCO)
	s.Patch(harness.KubeVirt.CRD(), `{spec: {versions: [{name: v1, served: false, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`)
	s.Start(harness.HCO)
	s.waitUntil(is(degraded, yes, "KubeVirt was installed"))
	s.AssertUntouched(class)
}
