package peers

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// chartValues name a pull Secret that does not exist, of which the kubelet only warns.
const chartValues = `{emulation: true, imagePullSecrets: [{name: mirror}], hyperconverged: {spec: {enableCommonBootImageImport: false}}}`

// helm expects a status, and returns all that Helm has printed.
func (s *site) helm(t *testing.T, status int, args ...string) string {
	t.Helper()
	start := time.Now()
	out := s.Helm(chartValues, args...)
	t.Logf("helm %s, in %s:\n%s%s", strings.Join(args, " "), time.Since(start).Round(time.Second), out.Stdout, out.Stderr)
	require.Equal(t, status, out.Status)
	return out.Stdout + out.Stderr
}

func (s *site) releaseWith(t *testing.T, status int, kubeVirt string) string {
	t.Helper()
	return s.helm(t, status, "upgrade", "--install", "keelson", s.StackChart(s.release), "--values=-", "--set=peers.kubevirt.version="+kubeVirt,
		"--create-namespace", "--wait", "--timeout=15m")
}

func operatorNamed(namespace, name string) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
}

func TestChart(t *testing.T) {
	s := newSite(t)
	s.version = "v1beta1"
	namespace := s.Namespace()
	carried := regexp.MustCompile(`this chart carries (v\S+), (v\S+)`).FindStringSubmatch(s.releaseWith(t, 1, "none"))
	require.NotNil(t, carried, "give 'make e2e-peers-build' the three manifests too")
	older, newer := carried[1], carried[2]
	virtOperator, cdiOperator := operatorNamed(s.kubeVirtNamespace, "virt-operator"), operatorNamed(s.cdiNamespace, "cdi-operator")
	var machine *guest

	s.Step("an install", func(t *testing.T) {
		s.releaseWith(t, 0, older)
		for _, deployment := range []*appsv1.Deployment{operatorNamed(s.kubeVirtNamespace, "virt-api"), operatorNamed(s.cdiNamespace, "cdi-apiserver")} {
			s.Get(deployment)
			assert.Len(t, deployment.Spec.Template.Spec.ImagePullSecrets, 1, deployment.Name)
		}
		machine = s.startMovable(namespace)
		machine.logIn(t)
	})
	s.Step("an upgrade of Keelson", func(t *testing.T) {
		pods := s.peersPods()
		s.release = kindenv.Next
		s.releaseWith(t, 0, older)
		assert.Equal(t, harness.NextVersion, s.waitHealthy().Status.Versions[0].Version)
		assert.Equal(t, pods, s.peersPods())
		machine.assertLived(t)
	})
	s.Step("an upgrade of KubeVirt, and no way back", func(t *testing.T) {
		s.releaseWith(t, 0, newer)
		assert.Contains(t, s.hco(t, 0, "version"), newer, "Helm has ended before the rollout")
		assert.Contains(t, s.releaseWith(t, 1, older), "cannot go back")
		assert.Contains(t, s.helm(t, 1, "rollback", "keelson"), "cannot go back")
		machine.assertLived(t)
	})
	s.Step("no uninstall takes the peers from under a guest", func(t *testing.T) {
		s.Get(virtOperator)
		s.Get(cdiOperator)
		assert.Contains(t, s.helm(t, 1, "uninstall", "keelson"), machine.key.String())
		s.helm(t, 0, "uninstall", "keelson", "--no-hooks")
		s.AssertKept(virtOperator, cdiOperator)
		machine.assertLived(t)
		s.releaseWith(t, 0, "")
		machine.assertLived(t)
	})
	s.Step("an uninstall", func(t *testing.T) {
		s.Delete(namespaceNamed(namespace))
		s.WaitGone(namespaceNamed(namespace))
		s.helm(t, 0, "uninstall", "keelson", "--timeout=15m")
		s.WaitGone(virtOperator, cdiOperator)
		for _, name := range []string{hcov1.CRDName, "ssps.ssp.kubevirt.io", "kubevirts.kubevirt.io", "cdis.cdi.kubevirt.io"} {
			s.Delete(the.CRD(name))
			s.WaitGone(the.CRD(name))
		}
	})
}
