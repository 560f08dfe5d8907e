package peers

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// withoutImages saves the downloads of the built-in golden images, which no guest here boots.
const withoutImages = `
apiVersion: hco.kubevirt.io/v1
kind: HyperConverged
metadata: {name: ` + hcov1.Name + `, namespace: ` + harness.OperatorNamespace + `}
spec: {workloadSources: {enableCommonBootImageImport: false}}`

// inhabited is a site with its two guests.
type inhabited struct {
	*site
	movable, pinned *guest
}

func TestGuests(t *testing.T) {
	s := &inhabited{site: newSite(t)}
	namespace := s.Namespace()

	s.Step("an install", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "hyperconverged.yaml")
		require.NoError(t, os.WriteFile(file, []byte(withoutImages), 0o600))
		s.installWith(t, s.kubeVirtManifest, "--filename="+file)
		assert.Contains(t, s.hco(t, 0, "test", "--container-disk="+s.image), "the guest booted")
	})
	s.Step("two guests boot", func(t *testing.T) {
		s.movable, s.pinned = s.startMovable(namespace), s.startPinned(namespace, s.worker)
		s.movable.logIn(t)
		s.pinned.logIn(t)
	})
	s.Step("a migration", s.migration)
	s.Step("an edit that would strand them", s.strandingEdit)
	s.Step("a drain", s.drain)
	s.Step("a dead node", s.deadNode)
	s.Step("an upgrade of Keelson", s.keelsonUpgrade)
	s.Step("an upgrade of KubeVirt", s.kubeVirtUpgrade)
	s.Step("an uninstall", func(t *testing.T) {
		s.Delete(namespaceNamed(namespace))
		s.WaitGone(namespaceNamed(namespace))
		s.hco(t, 0, "uninstall", "--yes", "--remove-operators")
		s.WaitGone(the.CRD("kubevirts.kubevirt.io"), the.CRD(hcov1.CRDName))
		node := s.workerNode()
		s.Get(node)
		assert.NotContains(t, node.Labels, "kubevirt.io/schedulable")
	})
}

// migration names its nodes. That leaves a selector in the pod, which the drain must not take for the machine's own.
func (s *inhabited) migration(t *testing.T) {
	for _, node := range []string{s.controlPlane, s.worker} {
		s.movable.moveTo(t, node)
		s.movable.assertLived(t)
	}
	s.hco(t, 0, "status")
	assert.Contains(t, s.hco(t, 0, "nodes"), s.worker)
}

func (s *inhabited) strandingEdit(t *testing.T) {
	patch := s.MergePatch(`{spec: {workloads: {nodePlacement: {nodeSelector: {` + corev1.LabelHostname + `: ` + s.controlPlane + `}}}}}`)
	err := s.Client.Patch(t.Context(), the.HyperConverged(), patch)
	require.ErrorContains(t, err, s.movable.key.String())
	require.ErrorContains(t, err, s.pinned.key.String())
	t.Log(err)
}

func (s *inhabited) drain(t *testing.T) {
	s.neverDegraded(t)
	drain := []string{"drain", s.worker, "--yes"}
	assert.Contains(t, s.hco(t, 1, drain...), s.pinned.key.String())
	node := s.workerNode()
	s.Get(node)
	require.False(t, node.Spec.Unschedulable, "a drain that was refused has cordoned the node")
	s.pinned.assertLived(t)

	s.hco(t, 0, append(drain, "--stop")...)
	assert.Equal(t, s.controlPlane, s.movable.node())
	s.movable.assertLived(t)

	s.hco(t, 0, "uncordon", s.worker)
	s.pinned.assertRestarted(t)
	s.waitHealthy()
}

func (s *inhabited) deadNode(t *testing.T) {
	s.movable.moveTo(t, s.worker)
	failover := []string{"failover", s.worker, "--powered-off", "--yes"}
	s.hco(t, 1, failover...)
	s.movable.assertLived(t)

	s.powerWorker(t, "kill", corev1.ConditionUnknown)
	assert.Contains(t, s.hco(t, 1, "status"), s.movable.key.String())

	// The pinned guest has no other node, which makes the status 1.
	assert.Contains(t, s.hco(t, 1, failover...), s.pinned.key.String())
	assert.Equal(t, s.controlPlane, s.movable.node())
	s.movable.assertRestarted(t)

	s.powerWorker(t, "start", corev1.ConditionTrue)
	s.hco(t, 0, "uncordon", s.worker)
	s.pinned.assertRestarted(t)
	s.movable.assertLived(t)
	s.hco(t, 0, "wait")
	s.hco(t, 0, "status")
}

func (s *inhabited) keelsonUpgrade(t *testing.T) {
	s.neverDegraded(t)
	pods, node := s.peersPods(), s.movable.node()
	s.release = kindenv.Next
	s.installWith(t, s.kubeVirtManifest)
	assert.Equal(t, harness.NextVersion, s.waitHealthy().Status.Versions[0].Version)
	assert.Equal(t, pods, s.peersPods())
	assert.Equal(t, node, s.movable.node())
	s.movable.assertLived(t)
	s.pinned.assertLived(t)
}

func (s *inhabited) kubeVirtUpgrade(t *testing.T) {
	s.neverDegraded(t)
	old := s.movable.launcher()
	assert.Contains(t, s.installWith(t, s.nextKubeVirtManifest), s.pinned.key.String())
	assert.NotEqual(t, old, s.movable.launcher(), "install has ended before the migration")
	assert.Equal(t, old, s.pinned.launcher())
	s.movable.assertLived(t)
	s.pinned.assertLived(t)
	assert.Contains(t, s.hco(t, 0, "status"), s.pinned.key.String())
}
