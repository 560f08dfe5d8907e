package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/cli-runtime/pkg/genericiooptions"
)

const (
	ownKubeVirt = "apiVersion: kubevirt.io/v1\nkind: KubeVirt\nmetadata: {name: a}\nspec:\n  monitorAccount: collector\n"
	ownCDI      = "apiVersion: cdi.kubevirt.io/v1beta1\nkind: CDI\nmetadata: {name: a}\nspec:\n  cloneStrategyOverride: copy\n"
	bothOwn     = ownKubeVirt + "---\n" + ownCDI
)

func runConvert(t *testing.T, stdin string, args ...string) (stdout, stderr string) {
	t.Helper()
	streams, in, out, errOut := genericiooptions.NewTestIOStreams()
	in.WriteString(stdin)
	Run(t.Context(), append([]string{"kubectl-hco", "convert"}, args...), streams)
	return out.String(), errOut.String()
}

func TestAPlainInstallIsConvertedHoweverItIsSaved(t *testing.T) {
	want, _ := runConvert(t, bothOwn, "-f", "-")
	require.Contains(t, want, "monitorAccount: collector")
	require.Contains(t, want, "cloneStrategyOverride: copy")

	dir := t.TempDir()
	for name, text := range map[string]string{"kubevirt.yaml": ownKubeVirt, "cdi.yml": ownCDI, "kustomization.yaml": "resources: [cdi.yml]"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	for name, run := range map[string][]string{
		"a folder":         {"", "-f", dir},
		"two sources":      {ownCDI, "-f", filepath.Join(dir, "kubevirt.yaml"), "-f", "-"},
		"carriage returns": {strings.ReplaceAll(bothOwn, "\n", "\r"), "-f", "-"},
		"blanks":           {ownKubeVirt + "  workloads:\n  infra: {}\nstatus: {phase: Deployed}\n---\n---\n" + ownCDI, "-f", "-"},
	} {
		got, stderr := runConvert(t, run[0], run[1:]...)
		assert.Equal(t, want, got, "%s: %s", name, stderr)
	}
}

func TestAMistakeInAPlainInstallIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(bothOwn, "kind: KubeVirt", "kind: Kubevirt", 1): `error: -: kubevirt.io/v1 has no kind "Kubevirt"; did you mean KubeVirt?`,
		strings.Replace(bothOwn, "  monitor", "monitor", 1):             `error: -: KubeVirt has the key "monitorAccount" beside its spec`,
		strings.Replace(bothOwn, "kubevirt.io/v1\n", "v1\n", 1):         `error: -: the apiVersion of KubeVirt is "v1"`,
		bothOwn + "---\n" + ownCDI:                                      "error: -: there are several of the kind CDI",
		ownKubeVirt + "  infra: {replicas: two}":                        "spec.infra.replicas must be an integer",
		ownKubeVirt + "  monitorAccount: other":                         `warning: line 6: mapping key "monitorAccount" already defined at line 5`,
		ownKubeVirt:                                                     "warning: no CDI was given",
		"kind: ConfigMap":                                               "error: -: no object has the kind HyperConverged, KubeVirt",
	} {
		_, stderr := runConvert(t, text, "-f", "-")
		assert.Contains(t, stderr, want)
	}
}
