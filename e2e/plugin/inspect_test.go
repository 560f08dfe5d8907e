package plugin

import (
	"bufio"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"keelson.dev/e2e/internal/faults"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// expect runs the plugin, and returns all that it printed.
func expect(t *testing.T, c *harness.Cluster, status int, stdin string, args ...string) string {
	t.Helper()
	output := c.Plugin(stdin, args...)
	require.Equal(t, status, output.Status, "%v:\n%s%s", args, output.Stdout, output.Stderr)
	return output.Stdout + output.Stderr
}

func install(t *testing.T, c *harness.Cluster) {
	t.Helper()
	c.Create(the.HyperConverged())
	assert.Contains(t, expect(t, c, 0, "", "wait", "--timeout=1m"), "Available")
}

func TestStatusWaitRenderAndDiff(t *testing.T) {
	harness.NeedsSandbox(t, "render knows no Nodes, so it is compared with a cluster that has none")
	c := harness.New(t)
	assert.Contains(t, expect(t, c, 1, "", "status"), "there is no HyperConverged")
	assert.Contains(t, expect(t, c, 2, "", "status", "--server=https://127.0.0.1:1"), "cannot ask the cluster")
	assert.Contains(t, expect(t, c, 3, "", "status", "-o", "xml"), "json or yaml")
	assert.Contains(t, expect(t, c, 0, "", "__complete", "un"), "uninstall")

	t.Log("a file that names another namespace, as most do, is said to be ignored, with both ways out")
	const ignored = `(?s)in openshift-cnv is ignored.*change its namespace to ` + harness.OperatorNamespace + `, or .* install them in openshift-cnv`
	stray := hyperConverged("openshift-cnv", "{vmStateStorageClass: shared}")
	c.CreateYAML(`{apiVersion: v1, kind: Namespace, metadata: {name: openshift-cnv}}`)
	assert.Contains(t, expect(t, c, 1, "", "status", "-n", "openshift-cnv"), "the operators are in "+harness.OperatorNamespace)
	c.CreateYAML(stray)
	assert.Regexp(t, ignored, expect(t, c, 1, "", "status"))
	there := expect(t, c, 1, "", "status", "-n", "openshift-cnv")
	assert.Regexp(t, ignored, there)
	assert.NotRegexp(t, "wait|uninstall", there)

	install(t, c)
	assert.Regexp(t, ignored, expect(t, c, 0, "", "status"))
	assert.Regexp(t, ignored, expect(t, c, 1, stray, "check", "-f", "-"))
	noChange := expect(t, c, 0, stray, "diff", "-f", "-")
	assert.Regexp(t, ignored, noChange)
	assert.NotContains(t, noChange, "@@")
	c.Delete(c.Decode(stray)[0])

	t.Log("an error names the request that has failed")
	proxy, err := faults.Start(c.Config)
	require.NoError(t, err)
	defer proxy.Close()
	proxy.FailReads("/apis/apps/v1/namespaces/" + harness.OperatorNamespace + "/deployments/ssp-operator")
	failure := expect(t, c, 2, "", "uninstall", "--dry-run", "--server="+proxy.URL)
	assert.Contains(t, failure, "get Deployment "+harness.OperatorNamespace+"/ssp-operator")
	assert.NotContains(t, failure, "cannot ask the cluster")

	var report struct{ Healthy bool }
	require.NoError(t, json.Unmarshal([]byte(expect(t, c, 0, "", "status", "-o", "json")), &report))
	assert.True(t, report.Healthy)

	t.Log("render gives what HCO has made, and diff finds just an edit")
	c.Settle()
	live := harness.StandIn{GroupVersionKind: hcov1.GroupVersion.WithKind("HyperConverged")}.Object(harness.OperatorNamespace, hcov1.Name)
	c.Get(live)
	saved, err := yaml.Marshal(live.Object)
	require.NoError(t, err)
	rendered := c.Decode(c.Plugin(string(saved), "render", "-f", "-", "--kubeconfig=missing").Stdout)
	require.GreaterOrEqual(t, len(rendered), 4)
	for _, want := range rendered {
		if got := want.DeepCopy(); got.GetKind() == "SSP" || got.GetKind() == "CDI" {
			c.Get(got)
			assert.Equal(t, want.Object["spec"], got.Object["spec"])
			c.Patch(got, `{metadata: {labels: {team: ours}}}`)
		}
	}
	assert.NotContains(t, expect(t, c, 0, string(saved), "diff", "-f", "-"), "@@")
	edited := strings.Replace(string(saved), "\nspec:\n", "\nspec:\n  scratchSpaceStorageClass: fast\n", 1)
	diff := expect(t, c, 1, edited, "diff", "-f", "-")
	assert.Contains(t, diff, "\n+    scratchSpaceStorageClass: fast\n")
	assert.Equal(t, 1, strings.Count(diff, "\n+ ")+strings.Count(diff, "\n- "), diff)

	t.Log("--watch follows a fault, whose text stays text, and wait gives up with the diagnosis")
	watch := c.PluginCommand("status", "--watch")
	stdout, err := watch.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, watch.Start())
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	lines := bufio.NewScanner(stdout)
	require.True(t, lines.Scan())
	assert.Contains(t, lines.Text(), "Available")

	c.Stop(harness.HCO)
	c.PatchStatus(the.HyperConverged(), `{status: {components: [{name: SSP, state: Degraded, message: "\e[2Jgone"}]}}`)
	var waited harness.Output
	c.Poll("a wait that has time for one look", func() bool {
		waited = c.Plugin("", "wait", "--timeout=2s")
		return waited.Stdout != ""
	})
	timedOut := waited.Stdout + waited.Stderr
	assert.Equal(t, 1, waited.Status)
	assert.Contains(t, timedOut, "hco-operator is not running")
	assert.Contains(t, timedOut, `\x1b[2Jgone`)
	assert.NotContains(t, timedOut, "\x1b")
	for !strings.Contains(lines.Text(), "hco-operator is not running") {
		require.True(t, lines.Scan())
	}
}
