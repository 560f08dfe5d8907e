package plugin

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func fileIn(version, spec string) string {
	return strings.Replace(hyperConverged(harness.OperatorNamespace, spec), "v1beta1", version, 1)
}

// specLines counts the lines of the components' specs, indented as in a diff.
func specLines(t *testing.T, c *harness.Cluster) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, obj := range []client.Object{the.CDI(), the.SSP(), harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName)} {
		live := c.Unstructured(obj)
		c.WaitExists(live)
		text, err := yaml.Marshal(map[string]any{"spec": live.Object["spec"]})
		require.NoError(t, err)
		for line := range strings.Lines(string(text)) {
			counts[line]++
		}
	}
	return counts
}

func TestDiffShowsWhatKubectlApplyDoes(t *testing.T) {
	harness.NeedsSandbox(t, whyStandIns)
	c := startWithV1(t)
	c.ServeKubeVirt(harness.OperatorNamespace, "v1.8.4")
	const onTheServer = "--server-side --field-manager=git"
	shell(t, c, "kubectl apply "+onTheServer+" -f "+write(t, fileIn("v1", "{}")))
	c.Patch(hyperConvergedInV1(), `{spec: {storage: {vmStateStorageClass: by-a-patch}}}`)
	c.Poll("the first rollout", func() bool { return specLines(t, c)["    vmStateStorageClass: by-a-patch\n"] == 1 })

	for _, edit := range []struct {
		name, file, flags string
		changes           bool
	}{
		{"on the server", fileIn("v1", "{storage: {scratchSpaceStorageClass: fast}}"), onTheServer, true},
		{"taken out on the server", fileIn("v1", "{storage: {}}"), onTheServer, true},
		{"the other version", fileIn("v1beta1", "{}"), "", false},
		{"new settings", fileIn("v1beta1", "{defaultCPUModel: EPYC, liveMigrationConfig: {completionTimeoutPerGiB: 9}, featureGates: {downwardMetrics: true}}"), "", true},
		{"settings that are taken out", fileIn("v1beta1", "{defaultCPUModel: EPYC}"), "", true},
		{"back in the first version", fileIn("v1", "{virtualization: {evictionStrategy: None}}"), "", true},
	} {
		want := specLines(t, c)
		diff := c.Plugin(edit.file, append([]string{"diff", "-f", "-"}, strings.Fields(edit.flags)...)...)
		require.Equal(t, map[bool]int{true: 1}[edit.changes], diff.Status, "%s\n%s%s", edit.name, diff.Stdout, diff.Stderr)
		for _, match := range regexp.MustCompile(`(?m)^([-+])( .*\n)`).FindAllStringSubmatch(diff.Stdout, -1) {
			want[match[2]] += map[string]int{"+": 1, "-": -1}[match[1]]
		}
		maps.DeleteFunc(want, func(_ string, count int) bool { return count == 0 })

		shell(t, c, "kubectl apply "+edit.flags+" -f "+write(t, edit.file))
		c.Poll(edit.name+" to be taken on", func() bool {
			hc := the.HyperConverged()
			c.Get(hc)
			return hc.Status.ObservedGeneration == hc.Generation
		})
		require.Equal(t, want, specLines(t, c), edit.name)
	}
	assert.Contains(t, c.Plugin(fileIn("v1", "{}"), "diff", "-f", "-").Stderr, "give "+onTheServer)
	assert.Contains(t, c.Plugin(fileIn("v1", "{}"), "diff", "-f", "-", "--server-side").Stderr, "leave --server-side out")

	t.Log("the real CDI restarts for the placement of its own pods, and not for that of workloads")
	c.Stop(harness.CDI)
	c.Patch(the.CDI(), `{status: {conditions: [{type: Available, status: "True"}]}}`)
	placed := func(pods string) string {
		return expect(t, c, 1, fileIn("v1beta1", "{"+pods+": {nodePlacement: {nodeSelector: {pool: a}}}}"), "diff", "-f", "-")
	}
	assert.Contains(t, placed("infra"), "restarts CDI's")
	assert.NotContains(t, placed("workloads"), "restarts CDI's")
}
