package peers

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
)

const handWritten = `
apiVersion: kubevirt.io/v1
kind: KubeVirt
metadata: {name: kubevirt, namespace: kubevirt}
spec:
  imagePullPolicy: IfNotPresent
  infra: {replicas: 1}
  configuration:
    smbios: {manufacturer: Example}
    developerConfiguration: {useEmulation: true, featureGates: [VSOCK, DownwardMetrics]}
---
apiVersion: cdi.kubevirt.io/v1beta1
kind: CDI
metadata: {name: cdi}
spec:
  imagePullPolicy: IfNotPresent
  cloneStrategyOverride: copy
  config: {featureGates: [HonorWaitForFirstConsumer], podResourceRequirements: {limits: {memory: 1024Mi}}}`

func (s *site) kubectl(t *testing.T, args ...string) {
	t.Helper()
	output, err := exec.CommandContext(s.Context(), "kubectl", append(args, "--kubeconfig="+s.Kubeconfig())...).CombinedOutput()
	require.NoError(t, err, "%s", output)
}

// TestGuestsOfAPlainInstall takes over what KubeVirt's and CDI's own guides would have installed, and gives it back.
func TestGuestsOfAPlainInstall(t *testing.T) {
	s := newSite(t)
	namespace, manifests := s.Namespace(), []string{"--filename=" + s.kubeVirtManifest, "--filename=" + s.cdiManifest}
	var own []*unstructured.Unstructured
	var g *guest

	s.Step("a plain install runs a guest", func(t *testing.T) {
		s.kubectl(t, append([]string{"apply", "--server-side"}, manifests...)...)
		s.kubectl(t, "wait", "--for=condition=Established", "crd/kubevirts.kubevirt.io", "crd/"+cdiv1.CDICRDName)
		own = s.CreateYAML(handWritten)
		for _, resource := range own {
			harness.WaitFor(s.Cluster, resource, func(t *assert.CollectT, obj *unstructured.Unstructured) {
				assert.Equal(t, "Deployed", statusOf(obj, "phase"))
				assert.False(t, conditions.IsTrue(conditions.Of(obj), conditions.Progressing))
			})
		}
		g = s.startMovable(namespace)
		g.logIn(t)
	})
	if t.Failed() {
		return
	}

	pods, instance := s.peersPods(), g.waitReady()
	assertNothingRestarted := func(t *testing.T) {
		g.assertLived(t)
		assert.Equal(t, instance.Object["status"].(map[string]any)["activePods"], g.waitReady().Object["status"].(map[string]any)["activePods"])
		assert.Equal(t, pods, s.peersPods())
		t.Logf("the peers have the same %d pods", len(pods))
	}
	s.Step("the takeover", func(t *testing.T) {
		s.hco(t, 0, "takeover", "--yes")
		kubeVirt := own[0].DeepCopy()
		s.Get(kubeVirt)
		assert.Contains(t, kubeVirt.GetLabels(), ownership.OwnerLabel)
		assert.Equal(t, own[0].Object["spec"], kubeVirt.Object["spec"])
		s.staysAtRest(t, kubeVirt, the.HyperConverged())
		var volumes cdiv1.DataVolumeList
		s.List(&volumes)
		assert.Empty(t, volumes.Items)
		assertNothingRestarted(t)
	})
	s.Step("the revert", func(t *testing.T) {
		s.hco(t, 0, "takeover", "--yes", "--revert")
		s.WaitGone(the.CRD(hcov1.CRDName))
		for _, was := range own {
			now := was.DeepCopy()
			s.Get(now)
			assert.Equal(t, was.Object["spec"], now.Object["spec"])
			assert.Equal(t, was.GetLabels(), now.GetLabels())
			assert.Equal(t, was.GetAnnotations(), now.GetAnnotations())
		}
		assertNothingRestarted(t)
	})
	s.Step("the clean-up", func(t *testing.T) {
		s.Delete(namespaceNamed(namespace))
		s.WaitGone(namespaceNamed(namespace))
		s.Delete(own[0])
		s.Delete(own[1])
		s.WaitGone(own[0], own[1])
		s.kubectl(t, append([]string{"delete", "--ignore-not-found"}, manifests...)...)
	})
}
