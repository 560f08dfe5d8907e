package plugin

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

const (
	leftOut       = "left-out.txt"
	hyperConvFile = "cluster/hyperconvergeds.hco.kubevirt.io.yaml"
)

// runDump returns the archive's files by their names below its folder.
func runDump(t *testing.T, c *harness.Cluster, args ...string) map[string]string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump.tar.gz")
	assert.Contains(t, expect(t, c, 0, "", append([]string{"dump", "--file", path}, args...)...), "Wrote "+path)
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	require.NoError(t, err)
	files := map[string]string{}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		require.NoError(t, err)
		content, err := io.ReadAll(archive)
		require.NoError(t, err)
		_, name, _ := strings.Cut(header.Name, "/")
		files[name] = string(content)
	}
}

// testDump runs with every operator stopped, and so with the conversion webhook down.
func testDump(t *testing.T, c *harness.Cluster, kubelet harness.Kubelet) {
	namespaced := func(apiVersion, kind string) harness.StandIn {
		return harness.StandIn{GroupVersionKind: schema.FromAPIVersionAndKind(apiVersion, kind), Scope: apiextensionsv1.NamespaceScoped}
	}
	// A missing permission shows only for a kind that is served.
	c.Serve(harness.KubeVirt, harness.VirtualMachine, harness.VirtualMachineInstance, harness.NetworkAddonsConfig, harness.MigController, harness.AAQ,
		namespaced("kubevirt.io/v1", "VirtualMachineInstanceMigration"),
		namespaced("operators.coreos.com/v1alpha1", "Subscription"), namespaced("operators.coreos.com/v2", "OperatorCondition"))
	applied := c.Sandbox(whyStandIns).Shell(`kubectl apply -f - <<'YAML'
---
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: kubevirt-hyperconverged}, stringData: {key: ` + secret + `}}
---
{apiVersion: kubevirt.io/v1, kind: VirtualMachine, metadata: {name: guest, namespace: default},
 spec: {template: {spec: {volumes: [{name: init, cloudInitNoCloud: {userData: "ssh_key: ` + secret + `"}}]}}}}
---
{apiVersion: kubevirt.io/v1, kind: VirtualMachineInstance,
 metadata: {name: planted, namespace: default, annotations: {api-key: swordfisha, example.com/login: swordfishb}},
 spec: {domain: {firmware: {kernelBoot: {kernelArgs: "quiet rootpw=swordfishc"}}}, someday: swordfishd}}
---
{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume, metadata: {name: planted, namespace: default},
 spec: {source: {http: {url: "https://me:a/swordfishe@images.example/disk.img?jwt=swordfishf"}}, storage: {}}}
---
{apiVersion: v1, kind: Event, metadata: {name: planted, namespace: virt}, involvedObject: {kind: Pod, namespace: virt, name: handler},
 type: Warning, reason: Failed, message: "cannot boot with swordfishc, client_secret=swordfishg or me:swordfishh@proxy.example"}
---
{apiVersion: apps/v1, kind: ControllerRevision, revision: 999,
 metadata: {name: keelson-history-cdi-999, namespace: kubevirt-hyperconverged, labels: {keelson.dev/history: CDI}},
 data: {apiVersion: cdi.kubevirt.io/v1beta1, kind: CDI, spec: {config: {importProxy: {HTTPProxy: "me:swordfishi@former.example:3128"}}}}}
YAML`)
	require.Zero(t, applied.Status, applied.Stderr)

	require.Error(t, c.Client.Get(t.Context(), client.ObjectKeyFromObject(the.HyperConverged()), the.HyperConverged()), "v1beta1 needs a conversion")

	t.Log("The viewer gets all that an administrator does, and neither gets a credential.")
	files := runDump(t, c, asViewer)
	assert.Equal(t, 1, strings.Count(files[leftOut], "\n"), files[leftOut])
	for name, has := range map[string]string{
		"status.txt":  "hco-operator is not running",
		"check.txt":   "Kubernetes v1.",
		"version.txt": "SSP",
		"events.txt":  "of a peer",
		hyperConvFile: "apiVersion: hco.kubevirt.io/v1\n",

		"cluster/nodes.yaml":                       kubelet.Node.Name,
		"cluster/virtualmachines.kubevirt.io.yaml": "userData: REDACTED",
		"cluster/validatingwebhookconfigurations.admissionregistration.k8s.io.yaml": "name: hco-operator",
		"cluster/customresourcedefinitions.apiextensions.k8s.io.yaml":               "storedVersions",
		"namespaces/kubevirt-hyperconverged/leases.coordination.k8s.io.yaml":        "name: ssp-operator",
		"cluster/datavolumes.cdi.kubevirt.io.yaml":                                  "https://REDACTED@images.example/disk.img?REDACTED",
		"namespaces/kubevirt-hyperconverged/controllerrevisions.apps.yaml":          "REDACTED@former.example:3128",
		"namespaces/virt/pods.yaml":                                                 "TLS_KEY",
		"logs/virt/handler/main.log":                                                `\x1b[2Jpulled docker://REDACTED@`,
		"logs/kubevirt-hyperconverged/hco/main.previous.log":                        "previous=true",
	} {
		assert.Contains(t, files[name], has, name)
	}
	assert.NotContains(t, files, "logs/virt/launcher/main.log")
	for name, content := range runDump(t, c) {
		assert.Contains(t, files, name)
		assert.NotRegexp(t, secret+"|swordfish|czNjcjN0|kind: Secret", content, name)
	}

	t.Log("With few rights, little room or little time, it says what it lacks.")
	assert.Regexp(t, hyperConvFile+": .*forbidden", runDump(t, c, "--as=nobody")[leftOut])

	kubelet.Run("virt", "chatty", map[string]string{"kubevirt.io": "virt-api"})
	files = runDump(t, c, "--max-size=256Ki")
	assert.True(t, strings.HasSuffix(files["logs/virt/chatty/main.log"], "last words\n"))
	assert.Contains(t, files[leftOut], "logs/virt/chatty/main.log: only its end is kept")
	size := -len(files[leftOut])
	for _, content := range files {
		size += len(content)
	}
	assert.LessOrEqual(t, size, 256<<10)

	kubelet.Run("virt", "silent", map[string]string{"kubevirt.io": "virt-api"})
	files = runDump(t, c, "--timeout=3s")
	assert.Contains(t, files[leftOut], "cluster/virtualmachines.kubevirt.io.yaml: time ran out")

	taken := filepath.Join(t.TempDir(), "taken")
	require.NoError(t, os.WriteFile(taken, nil, 0o600))
	assert.Contains(t, expect(t, c, 3, "", "dump", "--file", taken), "file exists")
}
