package stack

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

// check returns what 'kubectl hco check' prints, whatever its verdict.
func (s stack) check(args ...string) string {
	s.t.Helper()
	return s.Plugin("", append([]string{"check"}, args...)...).Stdout
}

var pastedPatch = regexp.MustCompile(`fix: kubectl patch \S+ .*--type merge -p '(.*)'`)

// paste applies to an object the one patch that a report offers as a fix.
func (s stack) paste(report string, obj client.Object) {
	s.t.Helper()
	fixes := pastedPatch.FindAllStringSubmatch(report, -1)
	require.Len(s.t, fixes, 1, report)
	require.Contains(s.t, fixes[0][0], " "+obj.GetName()+" ")
	s.Patch(obj, fixes[0][1])
}

func (s stack) waitLabel(obj *unstructured.Unstructured, key, value string) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, obj, func(t *assert.CollectT, obj *unstructured.Unstructured) { assert.Equal(t, value, obj.GetLabels()[key]) })
}

func TestStorageThatCDIDoesNotKnow(t *testing.T) {
	harness.NeedsSandbox(t, "it plays the real CDI, whose StorageProfiles the stub would fill in")
	s := installed(t)
	s.Stop(harness.CDI)
	const status = `{status: {provisioner: %s, conditions: [{type: Recognized, status: "%s"}], claimPropertySets: %s}}`
	publish := func(name, provisioner, spec string) *cdiv1.StorageProfile {
		s.CreateYAML(fmt.Sprintf(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: StorageProfile, metadata: {name: %s}, spec: %s}`, name, spec))
		profile := &cdiv1.StorageProfile{ObjectMeta: named("", name)}
		s.PatchStatus(profile, fmt.Sprintf(status, provisioner, "False", "null"))
		return profile
	}
	waitModes := func(profile *cdiv1.StorageProfile, want string) {
		t.Helper()
		s.Eventually(func(t *assert.CollectT) {
			var now cdiv1.StorageProfile
			require.NoError(t, s.Client.Get(s.Context(), client.ObjectKeyFromObject(profile), &now))
			assert.Equal(t, want, fmt.Sprint(now.Spec.ClaimPropertySets))
		})
	}
	s.CreateYAML(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: rancher.io/local-path,
  metadata: {name: local, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}`)

	static := publish("static", "kubernetes.io/no-provisioner", `{}`)
	own := publish("own", "nfs.example", `{claimPropertySets: [{accessModes: [ReadWriteMany], volumeMode: Filesystem}]}`)
	local := publish("local", "rancher.io/local-path", `{}`)
	waitModes(local, "[{[ReadWriteOnce] Filesystem}]")
	assert.Regexp(t, `passed +storage +CDI does not know the provisioner rancher.io/local-path`, s.check())
	s.AssertQuiet(the.HyperConverged())
	s.AssertUntouched(static, own)

	t.Log("a CDI that knows the provisioner has the last word")
	s.PatchStatus(local, fmt.Sprintf(status, "rancher.io/local-path", "True", "[{accessModes: [ReadWriteOnce], volumeMode: Filesystem}]"))
	waitModes(local, "[]")

	t.Log("told to leave the profiles alone, it gives the patch")
	s.annotate(the.HyperConverged(), hcov1.AnnotationLeaveAlone, "StorageProfile")
	s.Settle()
	s.PatchStatus(local, fmt.Sprintf(status, "rancher.io/local-path", "False", "null"))
	s.AssertQuiet(the.HyperConverged())
	report := s.check()
	assert.Regexp(t, `failed +storage +CDI knows no access mode for the class local`, report)
	s.paste(report, local)
	assert.NotContains(t, s.check(), "no access mode")
}

func TestAClonesSourceMayAskAnyResolver(t *testing.T) {
	s := installed(t)
	policy := &networkingv1.NetworkPolicy{ObjectMeta: the.GoldenObject("ssp-operator-allow-egress-to-kube-api-and-dns-importer-cdi-clone-source")}
	s.WaitExists(policy)
	var toAnywhere []string
	for _, rule := range policy.Spec.Egress {
		for _, port := range rule.Ports {
			if len(rule.To) == 0 {
				toAnywhere = append(toAnywhere, fmt.Sprint(*port.Protocol, " ", port.Port))
			}
		}
	}
	assert.ElementsMatch(t, []string{"TCP 53", "UDP 53", "TCP 6443"}, toAnywhere)
}

func TestDedicatedServers(t *testing.T) {
	harness.NeedsSandbox(t, "it makes up the Nodes")
	s := newStack(t)
	const taints = `{spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}, {key: node-role.kubernetes.io/etcd, effect: NoExecute}]}}`
	server := s.CreateYAML(`{apiVersion: v1, kind: Node, metadata: {name: server, labels: {node-role.kubernetes.io/control-plane: "true"}},
  status: {nodeInfo: {architecture: amd64}}}`)[0]
	s.Patch(server, taints)
	s.CreateYAML(`{apiVersion: v1, kind: Node, metadata: {name: agent}, status: {nodeInfo: {architecture: arm64}}}`)
	s.ServeKubeVirt(harness.OperatorNamespace, tested)
	s.Create(the.HyperConverged())
	s.waitSpec(kubeVirt(), map[string]any{}, "infra", "nodePlacement")
	s.waitSpec(kubeVirt(), "arm64", "configuration", "architectureConfiguration", "defaultArchitecture")
	s.reportDeployed(kubeVirt(), tested)
	s.waitHealthy()

	t.Log("taints that are away for a moment change neither")
	s.Patch(server, `{spec: {taints: null}}`)
	s.Settle()
	s.waitSpec(kubeVirt(), map[string]any{}, "infra", "nodePlacement")
	s.waitSpec(kubeVirt(), "arm64", "configuration", "architectureConfiguration", "defaultArchitecture")
}

func TestAKubeletInAnotherFolder(t *testing.T) {
	harness.NeedsSandbox(t, "it makes up the Nodes")
	s := newStack(t)
	const root = "/var/lib/k0s/kubelet"
	waitRoot := func(want any) {
		t.Helper()
		s.waitSpec(kubeVirt(), want, "customizeComponents", "flags", "handler", "kubelet-root")
	}
	const k0s = `{apiVersion: v1, kind: Node, metadata: {name: node}, status: {nodeInfo: {architecture: amd64, kubeletVersion: v1.34.3+k0s}}}`
	node := s.CreateYAML(k0s)[0]
	assert.Regexp(t, `warning +kubelet +k0s keeps the kubelet in `+root+`.*\n.*"kubelet-pods-dir":"`+root+`/pods"`, s.check("--pre"))
	s.ServeKubeVirt(harness.OperatorNamespace, tested)
	s.Create(the.HyperConverged())
	waitRoot(root)
	assert.Regexp(t, `passed +kubelet`, s.check())

	t.Log("it outlasts the Nodes")
	s.Delete(node)
	s.Restart(harness.HCO)
	s.Settle()
	waitRoot(root)

	t.Log("a KubeVirt that was made without it may be working, so it only gets advice")
	s.Patch(kubeVirt(), `{metadata: {annotations: {keelson.dev/discovered: null}}}`)
	waitRoot(nil)
	s.CreateYAML(k0s)
	s.Settle()
	waitRoot(nil)
	s.paste(s.check(), the.HyperConverged())
	waitRoot(root)
	assert.Regexp(t, `passed +kubelet`, s.check())
}

var prometheusKind = harness.StandIn{GroupVersionKind: harness.ServiceMonitor.GroupVersion().WithKind("Prometheus"), Scope: harness.ServiceMonitor.Scope}

func TestKubePrometheusStack(t *testing.T) {
	s, resource := besideKubeVirt(t)
	s.Serve(harness.ServiceMonitor, harness.PrometheusRule, prometheusKind)
	home, team := s.Namespace(), s.Namespace()
	s.Create(&corev1.ServiceAccount{ObjectMeta: named(home, "stack-prometheus")})
	assert.Regexp(t, `warning +monitoring +virtual machines will have no metrics or alerts.*\n.*"monitorAccount":"stack-prometheus"`, s.check())

	const manifest = `{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: p, namespace: %s}, spec: {serviceAccountName: %s, %s
  serviceMonitorSelector: {matchLabels: {release: stack}}, ruleSelector: {matchLabels: {rules: all}}}}`
	s.CreateYAML(fmt.Sprintf(manifest, team, "of-one-team", ""))
	s.CreateYAML(fmt.Sprintf(manifest, s.Namespace(), "of-a-tenant", "serviceMonitorNamespaceSelector: {},"))
	s.Settle()
	s.waitSpec(resource, nil, "monitorAccount")
	s.CreateYAML(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: prometheus},
  roleRef: {kind: ClusterRole, name: "system:kube-scheduler"}, subjects: [{kind: ServiceAccount, name: stack-prometheus, namespace: ` + home + `}]}`)
	prometheus := s.CreateYAML(fmt.Sprintf(manifest, home, "stack-prometheus", "serviceMonitorNamespaceSelector: {},"))[0]
	s.waitSpec(resource, "stack-prometheus", "monitorAccount")
	s.waitSpec(resource, home, "monitorNamespace")

	t.Log("the peers then make their objects, which Prometheus selects only by its own labels")
	const name = "prometheus-kubevirt-rules"
	monitor, rule := harness.ServiceMonitor.Object(harness.OperatorNamespace, name), harness.PrometheusRule.Object(resource.GetNamespace(), name)
	copied := harness.PrometheusRule.Object(team, name)
	ofCDI := harness.ServiceMonitor.Object(team, "service-monitor-cdi")
	for obj, operator := range map[client.Object]string{monitor: "virt-operator", rule: "virt-operator", ofCDI: "cdi-operator", copied: "Helm"} {
		obj.SetLabels(map[string]string{ownership.ManagedByLabel: operator})
		s.Create(obj)
	}
	s.waitLabel(ofCDI, "release", "stack")
	s.Replay(resource, harness.KubeVirtReady, tested)
	s.waitLabel(monitor, "release", "stack")
	s.waitLabel(rule, "rules", "all")
	s.waitLabel(harness.ServiceMonitor.Object(harness.OperatorNamespace, monitoringName), "release", "stack")
	s.waitLabel(harness.PrometheusRule.Object(harness.OperatorNamespace, monitoringName), "rules", "all")
	s.waitHealthy()
	s.assertQuiet()
	s.AssertUntouched(copied)
	assert.Regexp(t, `passed +monitoring`, s.check())

	t.Log("a label that a user has set is theirs")
	s.Patch(monitor, `{metadata: {labels: {release: other}}}`)
	s.assertQuiet()
	assert.Contains(t, s.check(), "kubectl label --overwrite servicemonitor "+name+" -n "+harness.OperatorNamespace+" release=stack")

	t.Log("KubeVirt's pods are not replaced while Prometheus is away")
	s.Get(resource)
	s.Delete(prometheus)
	s.Restart(harness.HCO)
	s.Settle()
	s.AssertUntouched(resource)
}

func TestAClusterWithItsOwnMultus(t *testing.T) {
	networks := harness.StandIn{
		GroupVersionKind: schema.GroupVersionKind{Group: "k8s.cni.cncf.io", Version: "v1", Kind: "NetworkAttachmentDefinition"}, Scope: harness.KubeVirt.Scope,
	}.CRD()
	networks.Spec.Names.Plural = "network-attachment-definitions"
	networks.Name = networks.Spec.Names.Plural + "." + networks.Spec.Group
	s := newStack(t)
	s.Create(networks)
	s.Serve(harness.NetworkAddonsConfig)
	s.Create(the.HyperConverged())
	s.waitSpec(networkAddons(), map[string]any{}, "linuxBridge")
	s.waitSpec(networkAddons(), nil, "multus")
	assert.Contains(t, s.check(), "the cluster has its own Multus")

	t.Log("the CRD that the add-ons have left behind is no Multus")
	s.Patch(networks, `{metadata: {labels: {networkaddonsoperator.network.kubevirt.io/version: "0.102.0"}}}`)
	s.Settle()
	s.waitSpec(networkAddons(), nil, "multus")
	s.Delete(networkAddons())
	s.waitSpec(networkAddons(), map[string]any{}, "multus")
}
