package plugin

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/e2e/internal/harness"
)

// posingAs returns the flags that lead the plugin to the cluster, which then reports another version of Kubernetes.
func (s site) posingAs(t *testing.T, version string) []string {
	t.Helper()
	routes := http.NewServeMux()
	routes.Handle("/", s.forwarder(t))
	routes.HandleFunc("/version", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"gitVersion": %q}`, version) })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return []string{"--server=" + server.URL}
}

func (s site) releasesThatFit(t *testing.T) {
	for kubernetes, want := range map[string]string{"v1.32.9+k3s1": "v1.7.4", "v1.36.1-eks-1": "v1.9.0"} {
		assert.Contains(t, jsonOf(t, s.planned(t, "", s.posingAs(t, kubernetes)...)), "virt-operator:"+want)
	}
	assert.Contains(t, expect(t, s.Cluster, 0, "", append(s.posingAs(t, "v1.37.0"), "check", "--pre")...),
		"KubeVirt v1.9.0 supports Kubernetes 1.34 to 1.36, and the cluster has v1.37.0")
	chosen := expect(t, s.Cluster, 0, "", s.args(append(s.posingAs(t, "v1.36.0"), "--dry-run", "--kubevirt-version=v1.8.4")...)...)
	assert.Contains(t, chosen, "kubectl hco install --kubevirt-version v1.9.0")

	block := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "replicated"}, Provisioner: "linstor.csi.linbit.com"}
	s.Create(block)
	defer s.Discard(block)
	assert.Contains(t, jsonOf(t, s.planned(t, "")), "cdi-operator:v1.66.1")
	assert.Contains(t, expect(t, s.Cluster, 0, "", s.args("--dry-run", "--cdi-version=v1.65.0")...), "4k sectors, and it makes block volumes in the storage class replicated")
	s.releases.downloads()
}

func (s site) imagesOfEachRelease(t *testing.T) {
	images := func(more ...string) string {
		return expect(t, s.Cluster, 0, "", append([]string{"images", "--releases-url=" + s.releases.URL, "--kubeconfig=missing"}, more...)...)
	}
	all := images("--mirror=m.example")
	for _, image := range []string{"virt-api:v1.7.4", "virt-api:v1.8.4", "virt-template-apiserver:v0.2.2", "virt-template-controller:v0.2.2", "cdi-importer:v1.66.1"} {
		assert.Contains(t, all, "quay.io/kubevirt/"+image+" m.example/kubevirt/"+image+"\n")
	}
	assert.NotContains(t, all, "multus")
	assert.Contains(t, images("--kubevirt-manifest", write(t, kubeVirtManifest(t, "v1.9.0"))), "virt-template-controller:v0.2.2")
	assert.NotRegexp(t, "virt-template|v1.9.0", images("--kubevirt-version=v1.8.4"))
	assert.Contains(t, images("--kubevirt-manifest", write(t, kubeVirtManifest(t, "v1.99.0"))), "whose tag this plugin does not know")
	assert.Contains(t, images("--network-addons"), "ghcr.example/multus@sha256:00\n")
	s.releases.downloads()
}

// networkAddonsFile returns one of the three files of a release.
func networkAddonsFile(t *testing.T, name, version string) string {
	const operator = "cluster-network-addons-operator"
	documents := strings.Split(peerManifest(t, harness.NetworkAddonsConfig, "cluster-network-addons", operator, operator, version,
		`{name: OPERATOR_VERSION, value: `+strings.TrimPrefix(version, "v")+`}, {name: MULTUS_IMAGE, value: "ghcr.example/multus@sha256:00"}`), "---\n")
	return map[string]string{
		"operator.yaml": documents[1] + "---\n" + documents[2], "network-addons-config.crd.yaml": documents[3],
		"namespace.yaml": "{apiVersion: v1, kind: Namespace, metadata: {name: cluster-network-addons}}",
	}[name]
}

func (s site) networkAddons(t *testing.T) {
	const operator = "Deployment cluster-network-addons/cluster-network-addons-operator"
	assert.NotContains(t, s.planned(t, ""), operator)
	run := start(t, s.Cluster, s.args("--network-addons")...)
	run.await(t, "Wait for the operators")
	run.interrupt(t)
	assert.Contains(t, shell(t, s.Cluster, "kubectl get namespace cluster-network-addons --show-labels"), "enforce=privileged")

	t.Log("With no flag they stay, and an upgrade leaves their images in their several registries.")
	assert.Contains(t, expect(t, s.Cluster, 0, "", s.args("--dry-run")...), "cluster-network-addons-operator is at 0.102.0, and stays as it is")
	assert.Contains(t, jsonOf(t, s.planned(t, "", "--network-addons-version=0.102.0")[operator]), "ghcr.example/multus@")

	shell(t, s.Cluster, documented(t, "uninstall.md", "Remove the operators"))
	assert.Empty(t, s.leftOfInstall(t))
}
