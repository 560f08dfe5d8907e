package stack

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
)

func TestTheUninstallHookRemovesOnlyAnIdlePeer(t *testing.T) {
	harness.NeedsSandbox(t, "it runs a hook as a local process")
	s := newStack(t, harness.AllStopped())
	namespace := s.Namespace()
	operator := s.ServeKubeVirt(namespace, "v1.8.4")
	s.Patch(operator, `{metadata: {labels: {keelson.dev/peer: kubevirt}}}`)
	accounts := s.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %s, name: charts, labels: {keelson.dev/peer: kubevirt}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %[1]s, name: replaced}}`, namespace))
	uninstall := func() {
		t.Helper()
		peer := fmt.Sprintf(`{"kind": "KubeVirt", "objects": [{"apiVersion": "apps/v1", "kind": "Deployment", "namespace": %q, "name": "virt-operator"},
			{"apiVersion": "v1", "kind": "ServiceAccount", "namespace": %[1]q, "name": "charts"},
			{"apiVersion": "v1", "kind": "ServiceAccount", "namespace": %[1]q, "name": "replaced"}]}`, namespace)
		out := s.Sandbox("it runs a hook").Shell("../../bin/hco-operator helm-hook --timeout=1m --peer='" + peer + "' uninstall hco-operator")
		require.Zero(t, out.Status, out.Stderr)
	}

	usersOwn := harness.KubeVirt.Object(namespace, "kubevirt")
	s.Create(usersOwn)
	uninstall()
	s.AssertKept(operator, accounts[0])

	s.Delete(usersOwn)
	uninstall()
	s.WaitGone(operator, accounts[0])
	s.AssertKept(accounts[1])
}
