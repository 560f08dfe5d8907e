package plugin

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

const handWritten = `
apiVersion: kubevirt.io/v1
kind: KubeVirt
metadata: {name: virt, namespace: kubevirt, labels: {kustomize.toolkit.fluxcd.io/name: virt}}
spec:
  monitorAccount: collector
  certificateRotateStrategy: {}
  workloadUpdateStrategy: {batchEvictionInterval: 90s}
  configuration:
    vmStateStorageClass: slow
    developerConfiguration: {useEmulation: true, featureGates: [VSOCK, HostDevices]}
---
apiVersion: cdi.kubevirt.io/v1beta1
kind: CDI
metadata: {name: disks, labels: {app.kubernetes.io/part-of: lab}}
spec: {cloneStrategyOverride: copy, config: {scratchSpaceStorageClass: slow}}
---
apiVersion: networkaddonsoperator.network.kubevirt.io/v1
kind: NetworkAddonsConfig
metadata: {name: cluster}
spec: {linuxBridge: {}, macvtap: {}}`

// plainInstall is a cluster with hand-written resources, which are kept here as they were at first.
type plainInstall struct {
	*harness.Cluster
	kubeVirt, cdi, addons *unstructured.Unstructured
}

func newPlainInstall(c *harness.Cluster) plainInstall {
	c.Create(&corev1.Namespace{ObjectMeta: the.OperatorObject("kubevirt")})
	c.ServeKubeVirt("kubevirt", "v1.8.4")
	c.Serve(harness.NetworkAddonsConfig)
	own := c.CreateYAML(handWritten)
	p := plainInstall{c, own[0], own[1], own[2]}
	c.Replay(p.kubeVirt.DeepCopy(), harness.KubeVirtReady, "v1.8.4")
	c.PatchStatus(p.addons.DeepCopy(), readyStatus)
	return p
}

const readyStatus = `{status: {conditions: [{type: Available, status: "True"}, {type: Progressing, status: "False"}, {type: Degraded, status: "False"}]}}`

func (p plainInstall) now(was *unstructured.Unstructured) *unstructured.Unstructured {
	now := was.DeepCopy()
	p.AssertKept(now)
	return now
}

func (p plainInstall) assertGivenBack(t *testing.T, resources ...*unstructured.Unstructured) {
	t.Helper()
	for _, was := range resources {
		now := p.now(was)
		assert.Equal(t, was.Object["spec"], now.Object["spec"])
		assert.Equal(t, was.GetLabels(), now.GetLabels())
		assert.Empty(t, now.GetAnnotations(), was.GetKind())
		assert.NotContains(t, jsonOf(t, now.GetManagedFields()), "hco-operator")
	}
	p.WaitGone(&corev1.Secret{ObjectMeta: the.OperatorObject("keelson-takeover")})
}

func TestTakeOverAPlainInstall(t *testing.T) {
	s := newSite(t)
	s.Serve(realCDI)
	for _, kind := range []string{"DataImportCron", "DataSource"} {
		s.Serve(harness.StandIn{GroupVersionKind: realCDI.GroupVersion().WithKind(kind), Scope: apiextensionsv1.NamespaceScoped})
	}
	p := newPlainInstall(s.Cluster)
	s.PatchStatus(p.cdi.DeepCopy(), readyStatus)
	args := []string{"takeover", "--yes", "--timeout=1m"}

	t.Log("A peer that is too old is refused, by all that would begin.")
	const schema = `{spec: {versions: [{name: v1, served: true, storage: true, subresources: {status: {}},
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true%s}}}}}]}}`
	s.Patch(harness.KubeVirt.CRD(), strings.Replace(schema, "%s", `, properties: {configuration: {type: object, x-kubernetes-preserve-unknown-fields: true,
  properties: {architectureConfiguration: {type: object, properties: {amd64: {x-kubernetes-preserve-unknown-fields: true}}}}}}`, 1))
	assert.Regexp(t, `KubeVirt is too old, since its CRD has no .*s390x.*: upgrade it`, expect(t, s.Cluster, 1, "", args...))
	assert.Contains(t, expect(t, s.Cluster, 1, "", "check", "--pre"), "KubeVirt is too old")
	s.Patch(harness.KubeVirt.CRD(), strings.Replace(schema, "%s", "", 1))
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args("--dry-run")...), "'kubectl hco takeover' does that, and keeps all its settings")

	t.Log("The plan shows the HyperConverged, and changes nothing.")
	plan := expect(t, s.Cluster, 0, "", "takeover", "--dry-run")
	for _, text := range []string{
		"vmStateStorageClass: slow", "monitorAccount: collector", "VSOCK: true", "macvtap: {}", "CDI disks gets the one change",
		"Flux applies KubeVirt kubevirt/virt", "kustomize.toolkit.fluxcd.io/prune: disabled", "spec.overrides.kubevirt.uninstallStrategy: ",
	} {
		assert.Contains(t, plan, text)
	}
	assert.NotContains(t, expect(t, s.Cluster, 0, "", "takeover", "--dry-run", "--leave-network-addons"), "macvtap")
	s.Delete(p.addons)
	assert.Contains(t, expect(t, s.Cluster, 0, "", "takeover", "--dry-run"), "linuxBridge: (unset)", "add-ons with no resource deploy nothing")
	p.addons = s.CreateYAML(handWritten[strings.LastIndex(handWritten, "---"):])[0]
	s.PatchStatus(p.addons.DeepCopy(), readyStatus)
	s.WaitGone(the.CRD(hcov1.CRDName))

	t.Log("While Keelson does not run, the resources are not touched. A second run goes on, also if its user has applied the printed file.")
	run := start(t, s.Cluster, args...)
	run.await(t, "waiting: hco-operator is not running")
	assert.NotZero(t, run.interrupt(t))
	assert.Empty(t, p.now(p.kubeVirt).GetAnnotations())
	s.CreateYAML(plan[strings.Index(plan, "apiVersion:"):strings.Index(plan, "The plan:")])
	run = start(t, s.Cluster, args...)
	s.rollOut("virt-operator")
	s.Sandbox(whyEmpty).AddReplica(harness.HCO)
	s.Sandbox(whyEmpty).AddReplica(harness.SSP)
	require.Zero(t, run.status(), run.output())

	for _, was := range []*unstructured.Unstructured{p.kubeVirt, p.addons} {
		assert.Equal(t, was.GetGeneration(), p.now(was).GetGeneration(), "nobody has written the spec of %s", was.GetKind())
	}
	guarded := s.Decode(`{kind: CDI, spec: {uninstallStrategy: BlockUninstallIfWorkloadsExist, cloneStrategyOverride: copy, config: {scratchSpaceStorageClass: slow}}}`)[0]
	assert.Equal(t, guarded.Object["spec"], p.now(p.cdi).Object["spec"])
	assert.Equal(t, map[string]string{ownership.PartOfLabel: "lab", ownership.OwnerLabel: "hco-operator"}, p.now(p.cdi).GetLabels(), "CDI copies its app labels into its pods")
	ssp := the.SSP()
	s.Get(ssp)
	assert.Empty(t, ssp.Spec.CommonTemplates.DataImportCronTemplates)
	assert.Contains(t, expect(t, s.Cluster, 0, "", args...), "Keelson manages the stack")

	t.Log("A revert needs no operator, and leaves the settings in the history.")
	s.Sandbox(whyEmpty).Kill(harness.HCO)
	s.Sandbox(whyEmpty).Kill(harness.SSP)
	expect(t, s.Cluster, 0, "", append(args, "--revert")...)
	p.assertGivenBack(t, p.kubeVirt, p.cdi, p.addons)
	s.WaitGone(the.CRD(hcov1.CRDName), harness.Deployment(harness.HCO), harness.Deployment(harness.SSP))
	var revisions appsv1.ControllerRevisionList
	s.List(&revisions, client.InNamespace(harness.OperatorNamespace))
	assert.NotEmpty(t, revisions.Items)
}

func TestTakeOverBesideARunningKeelson(t *testing.T) {
	harness.NeedsSandbox(t, "it plays KubeVirt")
	p := newPlainInstall(harness.New(t))
	args := []string{"takeover", "--yes", "--timeout=1m", "--leave-network-addons"}

	t.Log("What convert prints for the files loses nothing in a hand-over.")
	converted := p.Plugin(handWritten, "convert", "-f", "-")
	require.Zero(t, converted.Status, converted.Stderr)
	p.Create(the.HyperConverged())
	assert.Contains(t, expect(t, p.Cluster, 1, "", args...), "kubectl hco convert -f -")
	p.Delete(the.HyperConverged())
	p.WaitGone(the.HyperConverged())
	p.Patch(p.kubeVirt.DeepCopy(), `{metadata: {annotations: {`+ownership.AdoptAnnotation+`: "true"}}}`)
	checked := p.Plugin(converted.Stdout, "check", "-f", "-").Stdout
	assert.NotContains(t, checked, "would drop")
	assert.Contains(t, checked, "Flux applies KubeVirt kubevirt/virt")

	t.Log("A default is taken by deleting its line.")
	shown := expect(t, p.Cluster, 0, "", args...)
	file := shown[strings.Index(shown, "apiVersion:"):strings.Index(shown, "The plan:")]
	assert.Contains(t, expect(t, p.Cluster, 1, strings.Replace(file, "vmRolloutStrategy: (unset)", "", 1), "diff", "-f", "-"), "+    vmRolloutStrategy: LiveUpdate")
	p.Patch(the.HyperConverged(), `{spec: {defaultCPUModel: Skylake}}`)
	harness.WaitFor(p.Cluster, p.kubeVirt.DeepCopy(), func(t *assert.CollectT, obj *unstructured.Unstructured) {
		assert.Contains(t, obj.Object["spec"].(map[string]any)["configuration"], "cpuModel")
	})

	t.Log("A revert keeps that edit, and the operators.")
	expect(t, p.Cluster, 0, "", "takeover", "--yes", "--timeout=1m", "--revert")
	p.kubeVirt.Object["spec"] = p.now(p.kubeVirt).Object["spec"]
	assert.Contains(t, jsonOf(t, p.kubeVirt), "Skylake")
	p.assertGivenBack(t, p.kubeVirt, p.cdi, p.addons)
	p.WaitGone(the.HyperConverged())
	p.WaitExists(the.CRD(hcov1.CRDName))
}
