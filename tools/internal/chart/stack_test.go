package chart

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"keelson.dev/shared/peers"
	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/manifest"
	"keelson.dev/tools/internal/release"
)

func peerText(t *testing.T, p *peers.Peer, version string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/peer.yaml")
	require.NoError(t, err)
	scope := map[*peers.Peer]string{peers.KubeVirt: "Namespaced", peers.CDI: "Cluster"}[p]
	return strings.NewReplacer("NAMESPACE", p.Name, "PLURAL", p.Serves.Plural, "GROUP", p.Serves.Group, "SCOPE", scope, "KIND", p.Serves.Kind,
		"SERVED", p.Serves.Version, "BINDING", p.Binding, "OPERATOR", p.Deployment, "VARIABLE", p.VersionEnv, "RELEASE", version).Replace(string(text))
}

func save(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func manifestsOf(t *testing.T, p *peers.Peer, versions ...string) (all []peers.Manifest) {
	t.Helper()
	for _, version := range versions {
		read, err := manifest.ReadPeer(t.Context(), p, save(t, peerText(t, p, version)))
		require.NoError(t, err)
		all = append(all, read...)
	}
	return all
}

func stackChart(t *testing.T) archive.Files {
	t.Helper()
	files, err := GenerateStack(root, testRelease,
		append(manifestsOf(t, peers.KubeVirt, "v1.8.4", "v1.9.0", "v1.7.4"), manifestsOf(t, peers.CDI, "v1.66.1", "v1.65.0")...))
	require.NoError(t, err)
	return files
}

// rendered returns the objects by their kinds and names.
func rendered(t *testing.T, text string) map[string]*unstructured.Unstructured {
	t.Helper()
	objects := map[string]*unstructured.Unstructured{}
	for document := range strings.SplitSeq(text, "\n---\n") {
		obj := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(document), &obj.Object))
		objects[obj.GetKind()+" "+obj.GetName()] = obj
	}
	return objects
}

func podOf(t *testing.T, objects map[string]*unstructured.Unstructured, name string) corev1.PodSpec {
	t.Helper()
	require.Contains(t, objects, "Deployment "+name)
	deployment, err := manifest.Decode[appsv1.Deployment](objects["Deployment "+name])
	require.NoError(t, err)
	return deployment.Spec.Template.Spec
}

func TestManifestsThatMakeNoChart(t *testing.T) {
	cdi := manifestsOf(t, peers.CDI, "v1.65.0")
	moved := manifestsOf(t, peers.KubeVirt, "v1.8.4", "v1.9.0")
	moved[1].Operator.Namespace = "elsewhere"
	for want, kubeVirt := range map[string][]peers.Manifest{
		"needs a manifest of KubeVirt":     nil,
		`has the version "latest"`:         manifestsOf(t, peers.KubeVirt, "latest"),
		"two manifests of KubeVirt":        manifestsOf(t, peers.KubeVirt, "v1.8.4", "v1.8.4"),
		"namespaces kubevirt and elsewher": moved,
	} {
		_, err := GenerateStack(root, testRelease, append(kubeVirt, cdi...))
		assert.ErrorContains(t, err, want)
	}
	for text, want := range map[string]string{
		"":                                "has no whole Deployment virt-operator",
		"<html>Not Found</html>":          "is not a Kubernetes manifest",
		peerText(t, peers.CDI, "v1.65.0"): "is not the manifest of virt-operator",
	} {
		_, err := manifest.ReadPeer(t.Context(), peers.KubeVirt, save(t, text))
		assert.ErrorContains(t, err, want)
	}
}

func TestAManifestAsWindowsSavesIt(t *testing.T) {
	text := strings.ReplaceAll("---\n# A comment.\n---\n"+peerText(t, peers.CDI, "v1.65.0"), "\n", "\r\n")
	inUTF16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	for _, saved := range []string{inUTF16, "\uFEFF" + text} {
		read, err := manifest.ReadPeer(t.Context(), peers.CDI, save(t, saved))
		require.NoError(t, err)
		assert.Equal(t, manifestsOf(t, peers.CDI, "v1.65.0"), read)
	}
}

func TestTheStackRendersWithNoCluster(t *testing.T) {
	t.Parallel()
	helm, ok := helmWith(t, stackChart(t), os.DevNull), succeeds(t)
	ok(helm("lint", "--strict"))
	for kubernetes, want := range map[string]string{"1.30.0": "v1.7.4", "v1.35.2+k3s1": "v1.8.4", "v1.36.0-eks-1": "v1.9.0", "1.40.0": "v1.9.0"} {
		objects := rendered(t, ok(helm("template", "--kube-version="+kubernetes)))
		assert.Equal(t, "example.com/peers/virt-operator:"+want, podOf(t, objects, "virt-operator").Containers[0].Image, kubernetes)
		assert.Equal(t, "example.com/peers/cdi-operator:v1.66.1", podOf(t, objects, "cdi-operator").Containers[0].Image)
	}

	objects := rendered(t, ok(helm("template", "--values="+save(t, `
gitops: true
emulation: true
imagePullSecrets: [{name: mirror}]
placement: {nodeSelector: {role: infra}, tolerations: [{key: infra, operator: Exists}]}
peers: {imageRegistry: mirror.example/kv, kubevirt: {version: 1.7.4}}
hyperconverged: {spec: {overrides: {cdi: {config: {imagePullSecrets: [{name: mine}]}}, kubevirt: {configuration: {smbios: null}}}}}`))))
	pod := podOf(t, objects, "virt-operator")
	assert.Equal(t, "mirror.example/kv/virt-operator:v1.7.4", pod.Containers[0].Image)
	assert.Subset(t, pod.Containers[0].Env, []corev1.EnvVar{{Name: "OPERAND_IMAGE", Value: "mirror.example/kv/operand:v1.7.4"}, {Name: "UNSET_IMAGE"}})
	assert.Equal(t, []corev1.LocalObjectReference{{Name: "mirror"}}, pod.ImagePullSecrets)
	assert.Equal(t, map[string]string{"role": "infra"}, pod.NodeSelector)
	assert.Len(t, pod.Tolerations, 2)
	assert.Nil(t, pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution, "a managed cluster has no control-plane node")
	assert.Len(t, pod.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution, 1)
	assert.Subset(t, podOf(t, objects, "hco-operator").Containers[0].Args, []string{"--required-components=KubeVirt", "--kubevirt-namespace=kubevirt"})
	assert.Subset(t, podOf(t, objects, "hco-operator").Containers[0].Env,
		[]corev1.EnvVar{{Name: "KUBEVIRT_VERSION", Value: "v1.7.4"}, {Name: "CDI_VERSION", Value: "v1.66.1"}}, "or an upgrade would end before their rollout")
	spec, err := yaml.Marshal(objects["HyperConverged kubevirt-hyperconverged"].Object["spec"])
	require.NoError(t, err)
	assert.YAMLEq(t, `overrides:
  cdi: {config: {imagePullSecrets: [{name: mine}]}}
  kubevirt: {imagePullSecrets: [{name: mirror}], configuration: {smbios: null, developerConfiguration: {useEmulation: true}}}`, string(spec))
	versions, _, _ := unstructured.NestedSlice(objects["CustomResourceDefinition cdis.cdi.kubevirt.io"].Object, "spec", "versions")
	assert.Len(t, versions, 1, "cdi-operator would remove the other")
	for _, name := range []string{"Namespace cdi", "CustomResourceDefinition kubevirts.kubevirt.io", "ClusterRoleBinding cdi-operator", "Deployment virt-operator"} {
		assert.Subset(t, objects[name].GetAnnotations(), map[string]string(keep), name)
	}

	objects = rendered(t, ok(helm("template", "--set=peers.cdi.enabled=false,cdi.enabled=true")))
	assert.Equal(t, "example.com/k/"+stubsImage, podOf(t, objects, "cdi-operator").Containers[0].Image)
	for values, want := range map[string]string{
		"cdi.enabled=true":              "cannot run beside the CDI stub",
		"peers.kubevirt.version=v1.8.0": "this chart carries v1.7.4, v1.8.4, v1.9.0",
		"peers.cdi.release=v1.65.0":     "release",
		"kubevirtNamespace=virt":        "leave kubevirtNamespace out",
	} {
		text, err := helm("template", "--set="+values)
		assert.Error(t, err, values)
		assert.Contains(t, text, want)
	}
}

func TestTheStackMovesOnlyAsItsPeersCan(t *testing.T) {
	t.Parallel()
	kubeconfig, kubectl := startCluster(t)
	helm, ok := helmWith(t, stackChart(t), kubeconfig), succeeds(t)
	upgrade := func(values string) (string, error) {
		return helm("upgrade", "--install", "--no-hooks", release.Name, "--set="+values)
	}
	// As Argo CD does it, with no lookup.
	sync := func(values string, args ...string) (string, error) {
		text := ok(helm("template", release.Name, "--show-only=templates/peers.yaml", "--set="+values))
		return kubectl(text, append(args, "apply", "--server-side", "--force-conflicts", "--field-manager=helm", "--filename=-")...)
	}
	report := func(observed, target string) {
		ok(kubectl(`{apiVersion: kubevirt.io/v1, kind: KubeVirt, metadata: {name: kubevirt, namespace: kubevirt},
			status: {observedKubeVirtVersion: `+observed+`, targetKubeVirtVersion: `+target+`}}`, "apply", "--filename=-"))
	}
	assertRefused := func(values, want string) {
		t.Helper()
		text, err := upgrade(values)
		require.Error(t, err)
		assert.Contains(t, text, "peers-refusals.yaml", "Helm must stop before its first write")
		assert.Contains(t, text, want)
		// The API server learns of a new kind within 30 seconds.
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			text, _ := sync(values, "--dry-run=server")
			assert.Equal(t, 4, strings.Count(text, want), "each object of KubeVirt: %s", text)
		}, time.Minute, time.Second)
	}
	operators := func() string { return ok(kubectl("", "get", "deployments", "--all-namespaces", "--output=wide")) }

	t.Log("a namespace that was made beforehand, for a pull Secret, is used as it is")
	ok(kubectl("", "create", "namespace", "kubevirt"))
	ok(upgrade("peers.kubevirt.version=v1.7.4"))
	report("v1.7.4", "v1.7.4")
	assertRefused("peers.kubevirt.version=v1.9.0", "KubeVirt is at v1.7.4, and upgrades one minor version at a time")

	t.Log("an upgrade can be taken back until its rollout begins")
	ok(upgrade("peers.kubevirt.version=v1.8.4"))
	ok(helm("rollback", "--no-hooks", release.Name))
	ok(upgrade("peers.kubevirt.version=v1.8.4"))
	report("v1.7.4", "v1.8.4")
	assertRefused("peers.kubevirt.version=v1.7.4", "KubeVirt is at v1.8.4, and cannot go back to v1.7.4")
	assertRefused("peers.kubevirt.version=v1.9.0", "one minor version at a time")
	text, err := helm("rollback", "--no-hooks", release.Name)
	require.Error(t, err)
	assert.Contains(t, text, "cannot go back")
	assert.Contains(t, operators(), "virt-operator:v1.8.4")

	t.Log("the default never goes back")
	report("v1.8.4", "v1.8.4")
	ok(upgrade("peers.kubevirt.version=v1.9.0"))
	report("v1.9.0", "v1.9.0")
	ok(upgrade("peers.kubevirt.version="))
	assert.Contains(t, operators(), "virt-operator:v1.9.0")

	t.Log("Helm itself deletes nothing of a peer")
	ok(upgrade("peers.cdi.enabled=false"))
	ok(helm("uninstall", "--no-hooks", release.Name))
	assert.Equal(t, 2, strings.Count(operators(), "example.com/peers/"))
	ok(kubectl("", "get", "namespace/cdi", "crd/kubevirts.kubevirt.io", "crd/cdis.cdi.kubevirt.io", "clusterrolebinding/kubevirt-operator"))

	ok(kubectl("", "patch", "clusterrolebinding/kubevirt-operator", "--type=json", `--patch=[{op: replace, path: /subjects/0/namespace, value: virt}]`))
	text, err = upgrade("gitops=false")
	require.Error(t, err)
	assert.Contains(t, text, "virt-operator is installed in the namespace virt")
}
