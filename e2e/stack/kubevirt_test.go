package stack

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

const tested = "v1.8.4"

// besideKubeVirt returns a healthy stack, and its KubeVirt resource, which is in a namespace of its own.
func besideKubeVirt(t *testing.T, options ...harness.Option) (stack, *unstructured.Unstructured) {
	t.Helper()
	s := newStack(t, options...)
	resource := harness.KubeVirt.Object(s.ServeKubeVirt(s.Namespace(), tested).Namespace, hcov1.KubeVirtName)
	s.Create(the.HyperConverged())
	s.Replay(resource, harness.KubeVirtReady, tested)
	s.waitHealthy()
	return s, resource
}

func lacks(conditionType string) expectation {
	return func(t assert.TestingT, hc *hcov1.HyperConverged) {
		assert.Nil(t, meta.FindStatusCondition(hc.Status.Conditions, conditionType))
	}
}

func TestKubeVirtsRollouts(t *testing.T) {
	const componentDeadline = 3 * time.Second
	s, resource := besideKubeVirt(t,
		harness.With(harness.HCO, harness.Args("--component-deadline="+componentDeadline.String(), "--rollout-deadline=12s")))

	t.Log("KubeVirt keeps its old conditions for a while after an edit")
	s.Patch(the.HyperConverged(), `{spec: {defaultCPUModel: Haswell}}`)
	s.waitUntil(is(available, yes), is(progressing, yes, "KubeVirt has not reported"))

	t.Log("a normal update also says Degraded, and may outlast the component deadline")
	s.Replay(resource, harness.KubeVirtUpdating, tested)
	rolling := []expectation{is(available, yes), is(progressing, yes, harness.KubeVirtUpdating.Message), is(degraded, no)}
	s.waitUntil(rolling...)
	s.WaitReady(harness.HCO)
	s.Consistently(componentDeadline+2*time.Second, func(t require.TestingT) {
		ready, reason := s.Ready(harness.HCO)
		assert.True(t, ready, reason)
	})
	s.waitUntil(rolling...)

	t.Log("but not the rollout deadline")
	s.waitUntil(is(degraded, yes, harness.KubeVirtUpdating.Message, "more than 12s"))
	s.waitUnready(harness.KubeVirtUpdating.Message)

	t.Log("a rollout that fails leaves its generation behind")
	s.Replay(resource, harness.KubeVirtFailed, tested)
	s.waitUntil(is(available, no), is(progressing, no), is(degraded, yes, "KubeVirt is degraded", harness.KubeVirtFailed.Message, "DeploymentFailed"))
	s.waitDiagnosed(harness.KubeVirtFailed.Message)

	s.Replay(resource, harness.KubeVirtReady, tested)
	s.waitHealthy()
	s.WaitReady(harness.HCO)
}

func TestStatusNamesKubeVirtsPods(t *testing.T) {
	harness.NeedsSandbox(t, "it makes up the states of pods")
	s, resource := besideKubeVirt(t)
	pod := func(name, role, status string) {
		created := s.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s, labels: {kubevirt.io: %s}},
  spec: {containers: [{name: c, image: none}]}}`, resource.GetNamespace(), name, role))[0]
		s.PatchStatus(created, `{status: `+status+`}`)
	}
	const unschedulable = `{conditions: [{type: PodScheduled, status: "False", message: no node matches}]}`
	pod("virt-launcher-a", "virt-launcher", unschedulable)
	pod("virt-handler-b", "virt-handler", `{containerStatuses: [{name: c, state: {waiting: {reason: CrashLoopBackOff}}}]}`)
	assert.Zero(t, s.Plugin("", "status").Status, "KubeVirt is the judge of a pod that runs")

	pod("virt-api-c", "virt-api", unschedulable)
	s.waitDiagnosed("pod virt-api-c is not scheduled: no node matches")
	s.Replay(resource, harness.KubeVirtFailed, tested)
	s.waitDiagnosed("pod virt-handler-b waits: CrashLoopBackOff", "pod virt-api-c")
	assert.NotContains(t, s.Plugin("", "status").Stdout, "virt-launcher-a")
}

func TestKubeVirtIsMadeBesideItsOperator(t *testing.T) {
	s := installed(t)
	home, tenant := s.Namespace(), s.Namespace()
	resource := harness.KubeVirt.Object(home, hcov1.KubeVirtName)
	label := map[string]string{"kubevirt.io": "virt-operator"}

	t.Log("a manifest brings the CRD before the Deployment")
	s.Serve(harness.KubeVirt)
	s.waitUntil(is(progressing, yes, "waiting for the Deployment of virt-operator"))
	operator := s.PeerOperator(home, "virt-operator", tested, label)
	s.Replay(resource, harness.KubeVirtDeploying, tested)
	s.waitUntil(is(available, no), is(progressing, yes, harness.KubeVirtDeploying.Message), is(degraded, no))

	t.Log("of several operators, none is guessed at")
	s.PeerOperator(tenant, "virt-operator", tested, label)
	s.Delete(resource)
	s.waitUntil(is(complete, no, home, tenant, "--kubevirt-namespace"))
	s.Restart(harness.HCO, harness.Args("--kubevirt-namespace="+home))
	s.WaitExists(resource)

	t.Log("a resource in the wrong place stays there, and the cause is named")
	s.Delete(operator)
	s.Restart(harness.HCO, harness.Args("--kubevirt-namespace="))
	s.Replay(resource, harness.KubeVirtIgnored, tested)
	s.waitUntil(is(degraded, yes, harness.KubeVirtIgnored.Message, "virt-operator serves only "+tenant))
	s.waitDiagnosed("kubectl -n " + home + " delete kubevirt")
	s.AssertKept(resource)
	s.Delete(resource)
	s.WaitExists(harness.KubeVirt.Object(tenant, hcov1.KubeVirtName))
	s.uninstall()
}

func TestAnUpgradeLeavesThePeersAlone(t *testing.T) {
	s, resource := besideKubeVirt(t)
	s.Serve(harness.NetworkAddonsConfig)
	s.reportDeployed(networkAddons(), "0.102.0")

	t.Log("release 0.1.0 left its version on them")
	s.Stop(harness.HCO)
	asHCO, peers := client.FieldOwner(harness.HCO.Name()), []client.Object{resource, the.CDI(), networkAddons()}
	for _, peer := range peers {
		s.Patch(peer, `{metadata: {labels: {app.kubernetes.io/version: 0.1.0}}}`, asHCO)
	}
	s.Patch(resource, `{spec: {productVersion: 0.1.0}}`, asHCO)
	s.Replay(resource, harness.KubeVirtReady, tested)

	mark := s.Mark()
	s.Start(harness.HCO, harness.Version(harness.NextVersion))
	s.waitUntil(func(t assert.TestingT, hc *hcov1.HyperConverged) {
		assert.Equal(t, harness.NextVersion, hc.Status.Versions[0].Version)
	})
	assert.Empty(t, s.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool {
		return e.Resource == "kubevirts" || e.Resource == "cdis" || e.Resource == "networkaddonsconfigs"
	}))
	for _, peer := range peers {
		s.Get(peer)
		assert.Equal(t, "0.1.0", peer.GetLabels()[ownership.VersionLabel])
	}
}

func TestKubeVirtsVersionDecidesItsGates(t *testing.T) {
	s, resource := besideKubeVirt(t)
	gates := []string{"spec", "configuration", "developerConfiguration", "disabledFeatureGates"}
	s.waitSpec(resource, nil, gates[1:]...)
	s.waitUntil(lacks(hcov1.ConditionClusterWarnings))

	s.Replay(resource, harness.KubeVirtUpdating, "v1.9.0")
	harness.WaitFor(s.Cluster, resource, func(t *assert.CollectT, obj *unstructured.Unstructured) {
		disabled, _, _ := unstructured.NestedStringSlice(obj.Object, gates...)
		assert.Contains(t, disabled, "ExternalNetResourceInjection")
	})
	s.Replay(resource, harness.KubeVirtReady, "v1.10.0")
	s.waitUntil(is(available, yes), is(hcov1.ConditionClusterWarnings, yes, "KubeVirt v1.10.0 is outside the tested versions"))
	s.AssertQuiet(the.HyperConverged())
	assert.Contains(t, s.Plugin("", "status").Stdout, "outside the tested versions")
}

func TestTheNamespaceGuard(t *testing.T) {
	s, resource := besideKubeVirt(t)
	tryDeleting := func(name string) error {
		return s.Client.Delete(t.Context(), &corev1.Namespace{ObjectMeta: named("", name)}, client.DryRunAll)
	}
	assertRefused := func(advice string) {
		t.Helper()
		s.waitRefused(func() error { return tryDeleting(harness.OperatorNamespace) }, "hco-operator runs in this namespace", advice)
		s.waitRefused(func() error { return tryDeleting(resource.GetNamespace()) }, "virt-operator runs in this namespace", advice)
	}
	assertAllowed := func(when string) {
		t.Helper()
		assert.NoError(t, tryDeleting(harness.OperatorNamespace), when)
		assert.NoError(t, tryDeleting(resource.GetNamespace()), when)
	}
	assertRefused("kubectl hco uninstall")
	require.NoError(t, tryDeleting(s.Namespace()))

	s.Patch(the.HyperConverged(), `{spec: {uninstallStrategy: RemoveWorkloads}}`)
	assertAllowed("with nothing guarded")
	s.Patch(the.HyperConverged(), `{spec: {uninstallStrategy: null}}`)

	s.Stop(harness.HCO)
	assertAllowed("with the operator dead")
	s.Serve(harness.VirtualMachineInstanceReplicaSet)
	set := harness.VirtualMachineInstanceReplicaSet.Object("default", "scaled-to-zero")
	s.Create(set)
	release := s.hold(resource)
	s.Delete(the.HyperConverged())
	s.Start(harness.HCO)
	s.waitUntil(is(complete, no, "VirtualMachineInstanceReplicaSet default/scaled-to-zero"))
	assertRefused("scaled-to-zero")

	s.Delete(set)
	s.waitUntil(componentIs("KubeVirt", hcov1.ComponentDeleting))
	assertAllowed("while an uninstall hangs")
	release()
	s.AssertNothingLeft()
	assertAllowed("afterwards")
}

func TestTheDeletionTimeoutAllowsForGracePeriods(t *testing.T) {
	s, resource := besideKubeVirt(t, harness.With(harness.HCO, harness.Args("--deletion-timeout=1s")))
	s.Serve(harness.VirtualMachineInstance)
	instance := harness.VirtualMachineInstance.Object("default", "slow")
	instance.Object["spec"] = map[string]any{"terminationGracePeriodSeconds": int64(5)}
	s.Create(instance)
	release := s.hold(resource)
	s.Patch(the.HyperConverged(), `{spec: {uninstallStrategy: RemoveWorkloads}}`)
	s.Delete(the.HyperConverged())
	s.waitUntil(componentIs("KubeVirt", hcov1.ComponentDeleting))

	s.Delete(instance)
	s.waitUntil(is(degraded, yes, "after 6s, KubeVirt is being deleted"))
	release()
	s.AssertNothingLeft()
}

func TestWithoutKubeVirt(t *testing.T) {
	s := installed(t)
	status := s.Plugin("", "status")
	assert.Zero(t, status.Status)
	assert.Contains(t, status.Stdout, "no virtual machine (VM) can run")
	assert.Contains(t, status.Stdout, "kubevirt-operator.yaml")

	s.Restart(harness.HCO, harness.Args("--required-components=kubevirt"))
	s.waitUntil(is(available, no, "kubevirts.kubevirt.io is missing"), componentIs("NetworkAddonsConfig", hcov1.ComponentNotInstalled))
	s.waitDiagnosed("no virtual machine (VM) can run", "kubevirt-operator.yaml")

	s.ServeKubeVirt(harness.OperatorNamespace, tested)
	s.Replay(kubeVirt(), harness.KubeVirtReady, tested)
	s.waitHealthy()
}

func TestTheIPAMControllerNeedsACertificateIssuer(t *testing.T) {
	s := installed(t)
	s.Serve(harness.NetworkAddonsConfig)
	for _, issuer := range []harness.StandIn{harness.Certificate, harness.OpenShiftNetwork} {
		s.waitUntil(is(hcov1.ConditionClusterWarnings, yes, "IPAM controller", "cert-manager"))
		s.waitSpec(networkAddons(), nil, "kubevirtIpamController")

		s.Serve(issuer)
		s.waitSpec(networkAddons(), map[string]any{}, "kubevirtIpamController")
		s.waitUntil(lacks(hcov1.ConditionClusterWarnings))
		s.Withdraw(issuer)
	}
}

func TestStatusFindsTheRealCDIsOperator(t *testing.T) {
	harness.NeedsSandbox(t, "it makes up the status of a Deployment")
	s := installed(t)
	s.Stop(harness.CDI)
	operator := s.PeerOperator(s.Namespace(), "cdi-operator", "v1.65.0", map[string]string{"name": "cdi-operator"})

	t.Log("CDI is Degraded, with no reason, whenever one of its pods is unready")
	s.Patch(the.CDI(), `{status: {conditions: [{type: Available, status: "True"}, {type: Degraded, status: "True"}]}}`)
	s.waitDiagnosed("CDI says Degraded with no reason", "cdi-operator  Running", "in the namespace "+operator.Namespace)
	assert.NotContains(t, s.Plugin("", "status").Stdout, "uninstall")

	s.PatchStatus(operator, `{status: {readyReplicas: 0}}`)
	s.waitDiagnosed("kubectl -n " + operator.Namespace + " describe deployment/cdi-operator")
}
