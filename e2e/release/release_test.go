package release

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"keelson.dev/e2e/internal/harness"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/tools/sandbox"
)

// version is not the default, so that a missing stamp shows.
const version = "7.8.9"

const published = "https://downloads.example/keelson"

func TestReleaseBringsAHyperConvergedToAvailable(t *testing.T) {
	harness.NeedsSandbox(t, "it compiles a release, and runs its binaries as local processes")
	root, err := sandbox.FindRoot()
	require.NoError(t, err)
	dist := t.TempDir()
	run(t, root, "make", "dist", "DIST_DIR="+dist, "VERSION="+version,
		"PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH, "RELEASE_FLAGS=", "DIST_URL="+published+"/")
	verifyChecksums(t, dist)
	verifyKrewManifest(t, dist)
	assert.Equal(t, read(t, root, "hco/config/grafana/dashboard.json"), read(t, dist, "grafana-dashboard.json"))
	programs := unpack(t, dist, runtime.GOOS+"-"+runtime.GOARCH)
	bundle := unpack(t, dist, "bundle")

	c := startBareCluster(t, root, dist)
	c.kubectl("apply", "-f", "install.yaml")
	c.kubectl("wait", "--for=condition=Established", "crd", "--all")

	// The samples of the bundle are what its users start from.
	examples := almExamples(t, bundle)
	require.Len(t, examples, len(sandbox.Operators()))
	for kind, example := range examples {
		require.NoError(t, os.WriteFile(filepath.Join(dist, kind+".json"), example, 0o644))
		c.kubectl("create", "--dry-run=server", "--validate=strict", "-f", kind+".json")
	}

	for _, op := range sandbox.Operators() {
		c.runDeployment(op, programs)
	}
	c.kubectl("apply", "-f", "HyperConverged.json")
	hco := "hco/" + hcov1.Name
	c.kubectl("wait", hco, "--timeout=1m", "--for=condition=Available")
	c.kubectl("wait", hco, "--timeout=1m", `--for=jsonpath={.status.versions[?(@.name=="operator")].version}=`+version)

	// The other manifests and the bases apply too, and deleting an operator's own would spare the namespace.
	c.kubectl("apply", "--dry-run=server", "-f", "install-without-cdi.yaml", "-f", "namespace.yaml")
	for _, op := range sandbox.Operators() {
		c.kubectl("apply", "--dry-run=server", "-f", op.Name()+".yaml")
		assert.NotContains(t, c.kubectl("delete", "--dry-run=client", "-o=name", "-f", op.Name()+".yaml"), "namespace/")
		c.kubectl("apply", "--dry-run=server", "-k", filepath.Join(root, string(op), "config"))
	}

	// A client-side apply keeps the whole CRD in an annotation, which has a limit.
	c.kubectl("apply", "--dry-run=server", "-f", "v1/install-without-cdi.yaml", "-f", "v1/hco-operator.yaml")
	c.kubectl("apply", "--dry-run=server", "-k", filepath.Join(root, "hco", "config", "v1"))
	assert.Equal(t, "v1beta1", c.kubectl("get", "crd", hcov1.CRDName, "-o=jsonpath={.spec.versions[*].name}"))
	c.kubectl("apply", "-f", "v1/install.yaml")
	assert.Equal(t, "v1 v1beta1", c.kubectl("get", "crd", hcov1.CRDName, "-o=jsonpath={.spec.versions[*].name}"))
	assert.Contains(t, c.kubectl("get", "deployment", sandbox.HCO.Name(), "-o=jsonpath={..args}"), "--conversion-port=9444")
	assert.NoError(t, c.sandbox.Err())
}

func verifyChecksums(t *testing.T, dist string) {
	t.Helper()
	const list = "checksums.txt"
	var want strings.Builder
	require.NoError(t, fs.WalkDir(os.DirFS(dist), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && path != list {
			fmt.Fprintf(&want, "%x  %s\n", sha256.Sum256(read(t, dist, path)), path)
		}
		return err
	}))
	require.Equal(t, want.String(), string(read(t, dist, list)))
}

// verifyKrewManifest does as krew does: it picks this platform, checks the archive, unpacks it and runs the program.
func verifyKrewManifest(t *testing.T, dist string) {
	t.Helper()
	var manifest struct {
		Metadata struct{ Name string }
		Spec     struct {
			Version   string
			Platforms []struct {
				Selector         metav1.LabelSelector
				URI, SHA256, Bin string
			}
		}
	}
	require.NoError(t, json.Unmarshal(asJSON(t, read(t, dist, "hco.yaml")), &manifest))
	assert.Equal(t, "hco", manifest.Metadata.Name)
	assert.Equal(t, "v"+version, manifest.Spec.Version)
	require.Len(t, manifest.Spec.Platforms, 1)
	platform := manifest.Spec.Platforms[0]
	assert.Equal(t, map[string]string{"os": runtime.GOOS, "arch": runtime.GOARCH}, platform.Selector.MatchLabels)
	name, dir := strings.TrimPrefix(platform.URI, published+"/"), t.TempDir()
	assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(read(t, dist, name))), platform.SHA256)
	run(t, dir, "tar", "-xzf", filepath.Join(dist, name))
	assert.Contains(t, run(t, dir, filepath.Join(dir, platform.Bin), "--version"), version)
}

func asJSON(t *testing.T, text []byte) []byte {
	t.Helper()
	converted, err := yaml.ToJSON(text)
	require.NoError(t, err)
	return converted
}

// unpack extracts one of the release's archives into a new folder.
func unpack(t *testing.T, dist, what string) string {
	t.Helper()
	dir := t.TempDir()
	run(t, dir, "tar", "-xzf", filepath.Join(dist, fmt.Sprintf("keelson-%s-%s.tar.gz", version, what)))
	return dir
}

// almExamples returns the bundle's examples by their kinds.
func almExamples(t *testing.T, bundle string) map[string][]byte {
	t.Helper()
	var csv metav1.PartialObjectMetadata
	require.NoError(t, yaml.Unmarshal(read(t, bundle, "manifests/keelson.clusterserviceversion.yaml"), &csv))
	var objects []unstructured.Unstructured
	require.NoError(t, json.Unmarshal([]byte(csv.Annotations["alm-examples"]), &objects))
	examples := map[string][]byte{}
	for _, obj := range objects {
		text, err := obj.MarshalJSON()
		require.NoError(t, err)
		examples[obj.GetKind()] = text
	}
	return examples
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return content
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	output, err := cmd.Output()
	require.NoError(t, err, "%s\n%s%s", cmd, output, &stderr)
	return string(output)
}
