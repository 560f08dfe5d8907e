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
func (k Kind) Chart() string { return k.chartOf(kindenv.Current) }

// NextChart returns the path of the Helm chart of [NextVersion].
func (k Kind) NextChart() string { return k.chartOf(kindenv.Next) }

func (k Kind) chartOf(release kindenv.Release) string {
	k.t.Helper()
	charts, err := filepath.Glob(filepath.Join(filepath.Dir(release.Manifest(k.root)), "*.tgz"))
	require.NoError(k.t, err)
	require.Len(k.t, charts, 1, "run 'make e2e-build'")
	return charts[0]
}

// Helm runs helm to its end as the cluster's administrator, by default in [OperatorNamespace].
func (k Kind) Helm(stdin string, args ...string) Output {
	k.t.Helper()
	helm, err := sandbox.Helm(k.ctx, io.Discard)
	require.NoError(k.t, err, "run 'make e2e-build'")
	cmd := exec.CommandContext(k.ctx, helm, args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+k.Kubeconfig(), "HELM_NAMESPACE="+OperatorNamespace)
	return k.run(cmd, stdin)
}
