package peers

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/kindenv"
)

// guestImageEnvVar names a container disk that has the login of CirrOS. mk/peers.mk sets it, and those of the manifests.
const guestImageEnvVar = "GUEST_IMAGE"

// site is a kind cluster in which the plugin installs everything, since it upgrades only a KubeVirt that it has installed.
type site struct {
	stack
	image string
	// kubeVirtManifest is of the release to start with, and nextKubeVirtManifest of the one to upgrade to.
	kubeVirtManifest, nextKubeVirtManifest, cdiManifest string
	// controlPlane stays up, and worker is the node that the tests drain and power off.
	controlPlane, worker string
	// release is that of the plugin.
	release kindenv.Release
}

func newSite(t *testing.T) *site {
	t.Helper()
	s := &site{
		stack: stack{Peers: harness.NewPeers(t), kubeVirtNamespace: "kubevirt", cdiNamespace: "cdi", version: "v1"}, release: kindenv.Current,
		image: os.Getenv(guestImageEnvVar), cdiManifest: os.Getenv("CDI_MANIFEST"),
		kubeVirtManifest: os.Getenv("KUBEVIRT_MANIFEST"), nextKubeVirtManifest: os.Getenv("NEXT_KUBEVIRT_MANIFEST"),
	}
	if s.image == "" {
		t.Skip("needs a disk that boots: set " + guestImageEnvVar)
	}
	manifests := []string{s.kubeVirtManifest, s.nextKubeVirtManifest, s.cdiManifest}
	require.NotContains(t, manifests, "", "set KUBEVIRT_MANIFEST, NEXT_KUBEVIRT_MANIFEST and CDI_MANIFEST")
	s.requireNoStack(t)

	var nodes corev1.NodeList
	s.List(&nodes)
	for _, node := range nodes.Items {
		require.True(t, strings.HasPrefix(node.Spec.ProviderID, "kind://docker/"), "use a kind cluster: the tests power a node off with docker")
		require.Empty(t, node.Spec.Taints, "let machines run on %s", node.Name)
		if _, isControlPlane := node.Labels["node-role.kubernetes.io/control-plane"]; isControlPlane {
			s.controlPlane = node.Name
		} else {
			s.worker = node.Name
		}
	}
	require.True(t, len(nodes.Items) == 2 && s.worker != "", "use a cluster with a control-plane node and a worker")
	return s
}

// hco runs the plugin, expects it to end with a status, and returns all that it has printed.
func (s *site) hco(t *testing.T, status int, args ...string) string {
	t.Helper()
	start := time.Now()
	cmd := s.PluginCommand(args...)
	if s.release != kindenv.Current {
		cmd.Path = filepath.Join(filepath.Dir(cmd.Path), string(s.release), filepath.Base(cmd.Path))
	}
	output, err := cmd.CombinedOutput()
	t.Logf("kubectl hco %s, in %s:\n%s", strings.Join(args, " "), time.Since(start).Round(time.Second), output)
	require.Equal(t, status, cmd.ProcessState.ExitCode(), "%v", err)
	return string(output)
}

// installWith installs or upgrades all, with emulation, so that the nodes need no KVM.
func (s *site) installWith(t *testing.T, kubeVirtManifest string, more ...string) string {
	t.Helper()
	args := []string{"install", "--emulation", "--kubevirt-manifest=" + kubeVirtManifest, "--cdi-manifest=" + s.cdiManifest}
	return s.hco(t, 0, append(args, more...)...)
}

func (s *site) workerNode() *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: s.worker}}
}

// powerWorker has docker kill or start the node, and waits until Kubernetes has noticed.
func (s *site) powerWorker(t *testing.T, verb string, ready corev1.ConditionStatus) {
	t.Helper()
	output, err := exec.CommandContext(s.Context(), "docker", verb, s.worker).CombinedOutput()
	require.NoError(t, err, "%s", output)
	harness.WaitFor(s.Cluster, s.workerNode(), func(t *assert.CollectT, node *corev1.Node) {
		statuses := map[corev1.NodeConditionType]corev1.ConditionStatus{}
		for _, condition := range node.Status.Conditions {
			statuses[condition.Type] = condition.Status
		}
		assert.Equal(t, ready, statuses[corev1.NodeReady])
	})
}
