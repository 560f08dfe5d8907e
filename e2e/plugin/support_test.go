package plugin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	v1 "keelson.dev/hco/api/v1"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

const (
	whyStandIns = "it stands in for a kubelet and for the conversion Service"
	// asViewer is a user who has the ClusterRole keelson-viewer, and nothing else.
	asViewer = "--as=viewer"
	// secret is in every place where a credential may be, and must be in no dump.
	secret = "s3cr3t"
)

// startWithV1 returns a cluster whose operators run and store v1, and which has no HyperConverged yet.
func startWithV1(t *testing.T) *harness.Cluster {
	t.Helper()
	c := harness.New(t, harness.Converting(), harness.Stopped(harness.HCO))
	box := c.Sandbox(whyStandIns)
	box.Conversion()
	box.ApplyCRD("hco/config/v1")
	c.Start(harness.HCO)
	harness.WaitFor(c, the.CRD(hcov1.CRDName), func(t *assert.CollectT, crd *apiextensionsv1.CustomResourceDefinition) {
		assert.Equal(t, []string{"v1"}, crd.Status.StoredVersions)
	})
	return c
}

// serveLog says which log was asked for, and how. The pods named chatty and silent are what their names say.
func serveLog(w http.ResponseWriter, req *http.Request) {
	pod, query := req.PathValue("pod"), req.URL.Query()
	fmt.Fprintf(w, "log of %s previous=%s tail=%s\n\x1b[2Jpulled docker://me:%s@registry.example\n", pod, query.Get("previous"), query.Get("tailLines"), secret)
	if pod == "chatty" {
		fmt.Fprint(w, strings.Repeat(strings.Repeat("noise ", 20)+"\n", 2000), "last words\n")
	}
	if pod == "silent" || query.Get("follow") == "true" {
		w.(http.Flusher).Flush()
		<-req.Context().Done()
	}
}

// The cases share one stack, which is healthy until its operators are stopped for the last of them.
func TestSupportCommands(t *testing.T) {
	harness.NeedsSandbox(t, whyStandIns)
	c := startWithV1(t)
	kubelet := c.Sandbox(whyStandIns).Kubelet(serveLog)
	c.DefaultStorageClass("fast")
	c.CreateYAML(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: viewer},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: keelson-viewer}, subjects: [{kind: User, name: viewer}]}
---
{apiVersion: v1, kind: Namespace, metadata: {name: virt, labels: {pod-security.kubernetes.io/enforce: privileged}}}`)
	c.PeerOperator("virt", "virt-operator", "v1.8.4", map[string]string{"kubevirt.io": "virt-operator"})
	c.Create(the.HyperConverged())
	assert.Contains(t, expect(t, c, 0, "", "wait", "--timeout=1m", asViewer), "Available")

	operator := kubelet.Run(harness.OperatorNamespace, "hco", map[string]string{"app.kubernetes.io/name": "hco-operator"})
	kubelet.Run("virt", "operator", map[string]string{"kubevirt.io": "virt-operator"})
	kubelet.Run("virt", "launcher", map[string]string{"kubevirt.io": "virt-launcher"})
	kubelet.Run("virt", "handler", map[string]string{"kubevirt.io": "virt-handler"}, corev1.EnvVar{Name: "TLS_KEY", Value: secret})

	c.Case("status, check and version need only the viewer's role", func(t *testing.T) {
		assert.Equal(t, expect(t, c, 0, "", "version"), expect(t, c, 0, "", "version", asViewer))
		assert.NotContains(t, expect(t, c, 0, "", "status", asViewer), "may not")
		assert.Equal(t, runCheck(t, c, 0, ""), runCheck(t, c, 0, "", asViewer))

		naming := hyperConvergedWith(`{defaultRuntimeClass: kata, commonBootImageMirror: {registry: mirror.example, secretRef: login, certConfigMap: ca}}`)
		assert.Contains(t, runCheck(t, c, 1, naming, "-f", "-").with("failed"), "Secret kubevirt-os-images/login, which does not exist")
		report := runCheck(t, c, 1, naming, "-f", "-", asViewer)
		assert.Contains(t, report.with("unknown"), "you may not read Secret kubevirt-os-images/login")
		assert.Contains(t, report.with("failed"), "ConfigMap kubevirt-os-images/ca")
		assert.Contains(t, report.with("failed"), "RuntimeClass kata")
	})

	c.Case("version", func(t *testing.T) {
		versions := expect(t, c, 0, "", "version")
		assert.Regexp(t, `(?s)plugin +\S+\nKubernetes +v1\..*\nKeelson +\S+\nCDI +\S+ \(Keelson's stub\)\nSSP `, versions)
		assert.NotContains(t, versions, "warning")
		assert.Contains(t, expect(t, c, 0, "", "version", "--client", "--kubeconfig=missing"), "plugin")
		assert.Contains(t, expect(t, c, 2, "", "version", "--server=https://127.0.0.1:1"), "plugin")
	})

	c.Case("logs", func(t *testing.T) {
		logs := expect(t, c, 0, "", "logs", asViewer)
		assert.Contains(t, logs, "hco/main log of hco previous= tail=100\n")
		assert.Contains(t, logs, `operator/main \x1b[2J`)
		assert.NotContains(t, logs, "handler")
		all := expect(t, c, 0, "", "logs", "--all", "--since=1h", asViewer)
		assert.Contains(t, all, "log of handler previous= tail=\n")
		assert.NotContains(t, all, "launcher")
		assert.Contains(t, expect(t, c, 1, "", "logs", "--previous"), "has restarted")
		assert.Contains(t, expect(t, c, 2, "", "logs", "--as=nobody"), "forbidden")

		followed := start(t, c, "logs", "hco-operator", "--follow", asViewer)
		followed.await(t, "log of hco")
		kubelet.Restart(operator)
		c.Poll("the log of the new run", func() bool { return strings.Count(followed.output(), "log of hco") == 2 })
		assert.Contains(t, expect(t, c, 0, "", "logs", "hco-operator", "--previous"), "previous=true")
	})

	c.Case("events", func(t *testing.T) {
		record := func(namespace, about, eventType, message string) {
			c.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {generateName: e, namespace: %s}, involvedObject: {%s}, type: %s, reason: Test, message: "%s"}`,
				namespace, about, eventType, message))
		}
		record("virt", "kind: Pod, namespace: virt, name: handler", "Warning", `\e[2Jof a peer`)
		record("default", "kind: CDI, name: cdi", "Normal", "of a component")
		record("default", "kind: Pod, namespace: default, name: web", "Warning", "of a tenant")
		record("default", "kind: Node, name: stand-in", "Warning", "of a node")

		all := expect(t, c, 0, "", "events", asViewer)
		assert.Regexp(t, `(?s)HyperConverged \S+  Available: .*Warning  Pod virt/handler  Test: \\x1b\[2Jof a peer\n`, all)
		assert.Contains(t, all, "of a component")
		assert.NotRegexp(t, "of a tenant|of a node", all)
		var warnings []struct{ Type string }
		require.NoError(t, json.Unmarshal([]byte(c.Plugin("", "events", "--warnings", "-o", "json").Stdout), &warnings))
		assert.Contains(t, warnings, struct{ Type string }{"Warning"})
		assert.NotContains(t, warnings, struct{ Type string }{"Normal"})
		assert.Contains(t, expect(t, c, 1, "", "events", "--as=nobody"), "forbidden")

		watched := start(t, c, "events", "--watch", asViewer)
		watched.await(t, "of a peer")
		record("virt", "kind: Pod, namespace: virt, name: handler", "Normal", "later")
		watched.await(t, "later")
	})

	backup := t.TempDir()
	c.Case("export", func(t *testing.T) { testExport(t, c, backup) })
	t.Run("restore", func(t *testing.T) { testRestore(t, backup) })

	for _, op := range harness.Operators {
		c.Stop(op)
	}
	c.Case("a newer plugin previews its upgrade", func(t *testing.T) { testUpgradePreview(t, c) })
	c.Case("dump", func(t *testing.T) { testDump(t, c, kubelet) })
	c.Start(harness.HCO) // The harness reads its record in v1beta1.
}

// testUpgradePreview makes the stopped stack look as an older release had left it.
func testUpgradePreview(t *testing.T, c *harness.Cluster) {
	hc := hyperConvergedInV1()
	c.PatchStatus(hc, `{status: {versions: [{name: operator, version: 0.0.1}]}}`)
	c.Patch(the.CDI(), `{spec: {infra: {nodeSelector: {retired: label}}}}`)
	assert.Contains(t, expect(t, c, 0, "", "version", asViewer), "and the cluster runs Keelson 0.0.1")

	report := runCheck(t, c, 0, "", "--pre", asViewer)
	assert.Contains(t, report.UpgradeDiff, "-      retired: label\n")
	assert.Contains(t, report.with("passed"), "changes the components as shown below")
	assert.Contains(t, runCheck(t, c, 1, "", asViewer).with("failed"), "hco-operator is not running")

	patch := func(operation string) {
		c.Patch(hc, fmt.Sprintf(`{metadata: {annotations: {%s: '[%s]'}}}`, hcov1.AnnotationSSPPatch, operation))
	}
	t.Cleanup(func() { patch("") })
	patch(`{"op": "replace", "path": "/spec/retired/field", "value": 1}`)
	assert.Regexp(t, "the patch of SSP does not apply.*/spec/retired/field", runCheck(t, c, 1, "", "--pre", asViewer).with("failed"))
	patch(`{"op": "add", "path": "/spec/retired", "value": 1}`)
	assert.Contains(t, runCheck(t, c, 1, "", "--pre", asViewer).with("failed"), "SSP's spec.retired is not in its CRD")
	patch(`{"op": "replace", "path": "/spec/templateValidator/replicas", "value": 1}`)
	assert.Contains(t, runCheck(t, c, 0, "", "--pre", asViewer).with("passed"), "the patch of SSP applies")
}

func hyperConvergedInV1() *unstructured.Unstructured {
	return harness.StandIn{GroupVersionKind: v1.GroupVersion.WithKind("HyperConverged")}.Object(harness.OperatorNamespace, hcov1.Name)
}
