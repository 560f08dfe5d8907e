package harness

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/tools/sandbox"
)

// Shipped returns the objects of install.yaml.
func (k Kind) Shipped() []*unstructured.Unstructured {
	k.t.Helper()
	return k.readManifest(kindenv.Current)
}

// Chart returns the path of the Helm chart under test.
func (k Kind) Chart() string { return k.chartOf("keelson", kindenv.Current) }

// NextChart returns the path of the Helm chart of [NextVersion].
func (k Kind) NextChart() string { return k.chartOf("keelson", kindenv.Next) }

// StackChart returns the path of the chart of the whole stack, which only a build with the peers' manifests has.
func (p Peers) StackChart(release kindenv.Release) string { return p.chartOf("keelson-stack", release) }

func (c *Cluster) chartOf(name string, release kindenv.Release) string {
	c.t.Helper()
	charts, err := filepath.Glob(filepath.Join(filepath.Dir(release.Manifest(c.root)), name+"-[0-9]*.tgz"))
	require.NoError(c.t, err)
	require.Len(c.t, charts, 1, "run 'make e2e-build'")
	return charts[0]
}

// Helm runs helm to its end as the cluster's administrator, by default in [OperatorNamespace].
func (c *Cluster) Helm(stdin string, args ...string) Output {
	c.t.Helper()
	helm, err := sandbox.Helm(c.ctx, io.Discard)
	require.NoError(c.t, err, "run 'make e2e-build'")
	cmd := exec.CommandContext(c.ctx, helm, args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+c.Kubeconfig(), "HELM_NAMESPACE="+OperatorNamespace)
	return c.run(cmd, stdin)
}
