package chart

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/release"
	"keelson.dev/tools/sandbox"
)

const (
	stubsImage = "cdi-operator:1.2.3"
	realCRD    = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: cdis.cdi.kubevirt.io},
  spec: {group: cdi.kubevirt.io, scope: Cluster, names: {kind: CDI, plural: cdis},
    versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}`
)

var testRelease = release.Release{Version: "1.2.3", Registry: "example.com/k"}

func TestMain(m *testing.M) {
	log.SetLogger(logr.Discard())
	m.Run()
}

// helmWithChart returns a function that runs Helm with the chart as its last argument, and returns all that it prints.
func helmWithChart(t *testing.T, kubeconfig string) func(args ...string) (string, error) {
	t.Helper()
	files, err := Generate(root, testRelease)
	require.NoError(t, err)
	return helmWith(t, files, kubeconfig)
}

func helmWith(t *testing.T, files archive.Files, kubeconfig string) func(args ...string) (string, error) {
	t.Helper()
	helm, err := sandbox.Helm(t.Context(), os.Stderr)
	if err != nil {
		t.Skip("needs Helm:", err)
	}
	packed, err := files.TarGz()
	require.NoError(t, err)
	chart := filepath.Join(t.TempDir(), "keelson.tgz")
	require.NoError(t, os.WriteFile(chart, packed, 0o600))
	return func(args ...string) (string, error) {
		if args[0] != "uninstall" && args[0] != "rollback" {
			args = append(args, chart)
		}
		args = append(args, "--namespace="+release.Namespace, "--kubeconfig="+kubeconfig)
		output, err := exec.CommandContext(t.Context(), helm, args...).CombinedOutput()
		return string(output), err
	}
}

// Argo CD renders in this way: it tells Helm which kinds are served, and lets it read no object.
func TestRenderingWithNoCluster(t *testing.T) {
	helm := helmWithChart(t, os.DevNull)
	const (
		stub    = "--api-versions=cdi.kubevirt.io/v1beta1/DataVolume,cdi.kubevirt.io/v1beta1/DataImportCron"
		realCDI = stub + ",cdi.kubevirt.io/v1beta1/ObjectTransfer"
	)
	for name, tc := range map[string]struct {
		args []string
		want bool
	}{
		"by default":              {nil, false},
		"on request":              {[]string{"--set=cdi.enabled=true"}, true},
		"where the stub runs":     {[]string{stub}, true},
		"where the real CDI runs": {[]string{realCDI}, false},
	} {
		text, err := helm(append([]string{"template"}, tc.args...)...)
		require.NoError(t, err, text)
		assert.Equal(t, tc.want, strings.Contains(text, stubsImage), "the stub, %s", name)
		assert.Equal(t, tc.want, strings.Contains(text, "CDI_VERSION"), "its version, %s", name)
		assert.False(t, strings.Contains(text, "--image-grace-period"))
	}

	text, err := helm("template", realCDI, "--set=cdi.enabled=true")
	require.Error(t, err)
	assert.Contains(t, text, "the real CDI")

	text, err = helm("template", "--set=ssp.imageGracePeriod=72h")
	require.NoError(t, err, text)
	assert.True(t, strings.Contains(text, "- --image-grace-period=72h\n"))
	_, err = helm("template", "--set=ssp.imageGracePeriod=3d")
	assert.Error(t, err)
}

// startCluster returns the kubeconfig of an empty control plane, and a function that runs kubectl there.
func startCluster(t *testing.T) (kubeconfig string, kubectl func(stdin string, args ...string) (string, error)) {
	t.Helper()
	binaries, err := sandbox.Binaries(t.Context(), root, os.Stderr)
	require.NoError(t, err)
	box, err := sandbox.Start(t.Context(), sandbox.Options{Binaries: binaries, LogDir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, box.Stop()) })
	return box.Kubeconfig, func(stdin string, args ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), filepath.Join(binaries, "kubectl"), append(args, "--kubeconfig="+box.Kubeconfig, "--cache-dir="+t.TempDir())...)
		cmd.Stdin = strings.NewReader(stdin)
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
}

// succeeds returns a function that takes the results of a program, and requires that it has succeeded.
func succeeds(t *testing.T) func(string, error) string {
	return func(output string, err error) string {
		t.Helper()
		require.NoError(t, err, output)
		return output
	}
}

func TestAReleaseKeepsTheStubAndSparesTheRealCDI(t *testing.T) {
	t.Parallel()
	kubeconfig, tryKubectl := startCluster(t)
	helm := helmWithChart(t, kubeconfig)
	upgrade := func(args ...string) (string, error) {
		return helm(append([]string{"upgrade", "--install", "--no-hooks", "--take-ownership", release.Name}, args...)...)
	}
	kubectl := func(stdin string, args ...string) string { return succeeds(t)(tryKubectl(stdin, args...)) }
	images := func() string { return kubectl("", "get", "deployments", "--all-namespaces", "--output=wide") }

	t.Log("the real CDI's CRD is refused, even before its operator has made the others")
	kubectl(realCRD, "create", "--filename=-")
	text, err := upgrade("--set=cdi.enabled=true")
	require.Error(t, err)
	assert.Contains(t, text, "the real CDI")
	text, err = upgrade()
	require.NoError(t, err, text)
	assert.NotContains(t, images(), stubsImage)

	t.Log("a release that has the stub keeps it, with values that do not ask for it")
	kubectl(realCRD, "delete", "--filename=-")
	text, err = upgrade("--set=cdi.enabled=true")
	require.NoError(t, err, text)
	text, err = upgrade("--reset-values")
	require.NoError(t, err, text)
	assert.Contains(t, images(), stubsImage)
	text, err = upgrade("--set=cdi.enabled=false")
	require.Error(t, err)
	assert.Contains(t, text, "uninstall first")
}
