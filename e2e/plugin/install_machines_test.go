package plugin

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
)

// upgradeUnderMachines needs the kinds of machines, and KubeVirt 1.8.4.
func (s site) upgradeUnderMachines(t *testing.T) {
	s.Sandbox(whyEmpty).ServeValidator()
	fleet := s.Sandbox(whyEmpty).ServeFleet("kubevirt")
	fleet.AddNode("a", 16)
	fleet.AddNode("b", 16)
	fleet.Start(
		harness.Guest{Name: "web", Node: "a", GiB: 1}, harness.Guest{Name: "unlucky", Node: "a", GiB: 1},
		harness.Guest{Name: "db", Node: "a", GiB: 1, Local: true})
	boot := fleet.WaitRunning("web", "a")

	preview := s.Plugin("", s.args("--kubevirt-version=v1.9.0", "--dry-run")...).Stderr
	assert.Contains(t, preview, "KubeVirt v1.9.0 turns on the feature gates Template\n")
	assert.Regexp(t, "KubeVirt v1.9.0 pulls .*/virt-launcher:v1.9.0, .*/virt-template-apiserver:v0.2.2", preview)
	assert.Contains(t, preview, "KubeVirt v1.9.0 migrates 2 machines")
	assert.Contains(t, preview, "KubeVirt v1.9.0 leaves 1 machine on the old launcher: "+fleet.Namespace+"/db")

	run := start(t, s.Cluster, s.args("--kubevirt-version=v1.9.0")...)
	run.await(t, "Wait for the operators")
	s.rollOut("virt-template-validator")
	run.await(t, "Waiting until the stack is healthy")
	fleet.Upgrade("v1.9.0")
	s.Eventually(func(t *assert.CollectT) { // HCO answers the new version with new gates.
		s.Replay(kubeVirt(), harness.KubeVirtReady, "v1.9.0")
		assert.Contains(t, run.output(), "Following the machines")
	})

	t.Log("KubeVirt notices the outdated machines only after it has called itself ready.")
	run.await(t, "2 machines to go")
	fleet.Fail("unlucky")
	fleet.Update()
	require.Zero(t, run.status(), run.output())
	assert.Regexp(t, `Left on an old launcher.*/db \(DisksNotLiveMigratable\); .*/unlucky \(its migration has failed: its new pod did not start\)\nnext: `, run.output())
	assert.Equal(t, boot, fleet.WaitRunning("web", "b"))

	t.Log("A later run waits for neither of them.")
	var result struct {
		Finished     bool
		Stack        struct{ Healthy bool }
		MachinesLeft []struct{ Name string }
	}
	require.NoError(t, json.Unmarshal([]byte(s.Plugin("", s.args("-o", "json")...).Stdout), &result))
	assert.JSONEq(t, `{"Finished": true, "Stack": {"Healthy": true}, "MachinesLeft": [{"Name": "db"}, {"Name": "unlucky"}]}`, jsonOf(t, result))

	var listed struct{ Items []struct{ Kind string } }
	require.NoError(t, json.Unmarshal([]byte(s.Plugin("", "test", "--dry-run", "--container-disk=r.example/disk:1", "-o", "json").Stdout), &listed))
	assert.Equal(t, []struct{ Kind string }{{"VirtualMachine"}}, listed.Items)
}
