package plugin

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/kube"
)

const whyEmpty = "it starts from a cluster without Keelson, and plays the kubelet"

// site is a cluster that the plugin installs into.
type site struct {
	*harness.Cluster
	releases *releases
}

func newSite(t *testing.T) site {
	t.Helper()
	harness.NeedsSandbox(t, whyEmpty)
	s := site{harness.New(t, harness.Only()), serveReleases(t)}
	s.Create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node", Labels: map[string]string{corev1.LabelOSStable: "linux"}}})
	return s
}

func TestInstallAfterTheFirstRelease(t *testing.T) {
	harness.NeedsReleases(t)
	s := newSite(t)
	s.Case("over it", s.overTheFirstRelease)
	s.Case("after its removal", s.firstInstall)
}

func TestInstall(t *testing.T) {
	s := newSite(t)
	s.Case("a dry run", s.dryRun)
	s.Case("manifests from files", s.fromFiles)
	s.Case("images", s.images)
	s.Case("the images of each release", s.imagesOfEachRelease)
	s.Case("releases that fit the cluster", s.releasesThatFit)
	s.Case("what others have installed", s.besideOthers)
	s.Case("in another namespace", s.inAnotherNamespace)
	s.Case("with the network add-ons", s.networkAddons)
	s.Case("from an empty cluster to Available", s.firstInstall)
	if t.Failed() {
		return
	}
	s.Case("again", s.again)
	s.Case("taking turns with kubectl apply", s.takingTurns)
	s.Case("after an abandoned uninstall", s.afterAbandoning)
	s.Case("a hand-over", s.handOver)
	s.Case("an upgrade of KubeVirt", s.upgrade)
	s.Case("wait for an image", s.waitForImage)
	s.Case("test", s.smokeTest)
	s.Case("an upgrade of KubeVirt under machines", s.upgradeUnderMachines)
}

func (s site) args(more ...string) []string {
	return append([]string{"install", "--releases-url=" + s.releases.URL, "--timeout=3m"}, more...)
}

// planned returns the objects of a dry run by their kinds and names.
func (s site) planned(t *testing.T, stdin string, more ...string) map[string]*unstructured.Unstructured {
	t.Helper()
	out := s.Plugin(stdin, s.args(append(more, "--dry-run")...)...)
	require.Zero(t, out.Status, out.Stderr)
	objects := map[string]*unstructured.Unstructured{}
	for _, obj := range s.Decode(out.Stdout) {
		objects[kube.Name(obj.GetKind(), obj)] = obj
	}
	return objects
}

func jsonOf(t *testing.T, obj any) string {
	t.Helper()
	text, err := json.Marshal(obj)
	require.NoError(t, err)
	return string(text)
}

func hyperConverged(namespace, spec string) string {
	return fmt.Sprintf("apiVersion: hco.kubevirt.io/v1beta1\nkind: HyperConverged\nmetadata: {name: %s, namespace: %s}\nspec: %s\n", hcov1.Name, namespace, spec)
}

func (s site) dryRun(t *testing.T) {
	objects := s.planned(t, hyperConverged("openshift-cnv", "{}"), "-f", "-", "--emulation", "--image-registry=r.example/k", "--peer-registry=r.example/p/")
	assert.Equal(t, []string{
		"/kubevirt/releases/download/v1.8.4/kubevirt-operator.yaml", "/containerized-data-importer/releases/download/v1.65.0/cdi-operator.yaml",
	}, s.releases.downloads())
	all := jsonOf(t, objects)
	for _, image := range []string{"r.example/k/hco-operator:", "r.example/k/ssp-operator:", "r.example/p/virt-operator:v1.8.4", "r.example/p/cdi-importer:v1.65.0"} {
		assert.Contains(t, all, image)
	}
	assert.NotContains(t, all, `"quay.io/`)
	assert.NotContains(t, jsonOf(t, objects["Deployment kubevirt/virt-operator"]), "requiredDuringScheduling", "the cluster has no such node")
	assert.NotContains(t, all, `"namespace":"`+harness.OperatorNamespace, "the operators go where the file's HyperConverged is")
	assert.Contains(t, objects, "Deployment openshift-cnv/hco-operator")
	assert.NotContains(t, objects, "Deployment openshift-cnv/cdi-operator")
	assert.Contains(t, jsonOf(t, objects["HyperConverged openshift-cnv/"+hcov1.Name]), "useEmulation")

	assert.Contains(t, expect(t, s.Cluster, 3, hyperConverged("a", "{infra: {nodePlacment: {}}}"), s.args("-f", "-")...), "line 4: spec.infra.nodePlacment")
	assert.Contains(t, expect(t, s.Cluster, 3, "", s.args("--cdi-version=9.9.9")...), "/v9.9.9/cdi-operator.yaml: 404 Not Found")
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args("--as=someone")...), "needs the rights of cluster-admin")
	var crds metav1.PartialObjectMetadataList
	crds.SetGroupVersionKind(kube.CRD.ListGVK())
	s.List(&crds)
	assert.Empty(t, crds.Items, "nothing was written")
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "manifest.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (s site) fromFiles(t *testing.T) {
	want := s.planned(t, "")
	s.releases.downloads()
	kubeVirt, cdi := kubeVirtManifest(t, "v1.8.4"), cdiManifest(t, "v1.65.0")
	fromWindows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(cdi, "\n", "\r\n"))
	require.NoError(t, err)
	assert.Equal(t, want, s.planned(t, "", "--kubevirt-manifest", write(t, kubeVirt), "--cdi-manifest", write(t, fromWindows)))
	assert.Empty(t, s.releases.downloads())

	for text, complaint := range map[string]string{
		cdi:                        "has no whole Deployment virt-operator",
		"<html>Not Found</html>\n": "is not the manifest of virt-operator",
		kubeVirt + "\n---\n{apiVersion: kubevirt.io/v1, kind: KubeVirt, metadata: {name: kubevirt}}": "holds a KubeVirt resource",
	} {
		assert.Contains(t, expect(t, s.Cluster, 3, "", s.args("--kubevirt-manifest", write(t, text))...), complaint)
	}
}

func (s site) images(t *testing.T) {
	listed := expect(t, s.Cluster, 0, "", "images", "--releases-url="+s.releases.URL, "--mirror=m.example/", "--kubeconfig=missing")
	for _, pair := range []string{
		"quay.io/kubevirt/virt-launcher:v1.8.4 m.example/kubevirt/virt-launcher:v1.8.4\n",
		"quay.io/containerdisks/fedora:latest m.example/containerdisks/fedora:latest\n",
	} {
		assert.Contains(t, listed, pair)
	}
	planned := jsonOf(t, s.planned(t, "", "--image-registry=m.example/keelson", "--peer-registry=m.example/kubevirt"))
	used := regexp.MustCompile(`m\.example/[^"]+`).FindAllString(planned, -1)
	require.GreaterOrEqual(t, len(used), 5)
	for _, image := range used {
		assert.Contains(t, listed, " "+image+"\n")
	}
}

func (s site) besideOthers(t *testing.T) {
	namespace := s.Namespace()
	operator := s.ServeKubeVirt(namespace, "v1.7.4")
	t.Cleanup(func() { s.Discard(operator); s.Withdraw(harness.KubeVirt) })
	objects := s.planned(t, "", "--peer-registry=r.example")
	assert.Contains(t, objects, "Deployment cdi/cdi-operator")
	assert.NotContains(t, jsonOf(t, objects), "r.example/virt-operator")
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args("--kubevirt-version=v1.8.4")...), "was not installed by this command")

	refused := func(complaint string, objects ...client.Object) {
		t.Helper()
		s.Create(objects...)
		assert.Contains(t, expect(t, s.Cluster, 1, "", s.args()...), complaint)
		s.AssertUntouched(objects[len(objects)-1])
		s.Discard(objects...)
		s.WaitGone(objects...)
	}
	refused("keelson.dev/adopt=true", harness.KubeVirt.Object(namespace, "their-own"))
	refused("ClusterRole ssp-operator exists, and was not installed by this command",
		s.Decode(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: ssp-operator}}`)[0])
	const sspsOwn = `apiVersion: rbac.authorization.k8s.io/v1, metadata: {name: ssp-operator, labels: {app.kubernetes.io/name: ssp-operator}`
	refused("Helm manages ClusterRole ssp-operator", s.Decode(`{kind: ClusterRole, ` + sspsOwn + `, annotations: {meta.helm.sh/release-name: ssp}}}`)[0])
	refused("ssp-operator is installed in the namespace elsewhere", s.Decode(`{kind: ClusterRoleBinding, ` + sspsOwn + `},
  roleRef: {kind: ClusterRole, name: ssp-operator}, subjects: [{kind: ServiceAccount, name: ssp-operator, namespace: elsewhere}]}`)[0])
	refused("pod-security.kubernetes.io/enforce in Namespace cdi",
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "cdi", Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}}})

	upstream := harness.StandIn{GroupVersionKind: hcov1.GroupVersion.WithKind("HyperConverged"), Scope: harness.KubeVirt.Scope}
	s.Serve(upstream)
	defer s.Withdraw(upstream)
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args()...), "kubectl hco takeover")
}

func (s site) overTheFirstRelease(t *testing.T) {
	shell(t, s.Cluster, "make released; for base in hco ssp cdi; do kubectl apply -k bin/released/0.1.0/$base/config; done")
	run := start(t, s.Cluster, s.args()...)
	run.await(t, "Wait for the operators")
	assert.Contains(t, run.output(), "Move Keelson from 0.1.0 to")
	assert.Contains(t, run.output(), "with the CDI stub")
	assert.Equal(t, 1, run.interrupt(t))
	assert.Equal(t, "v1beta1", shell(t, s.Cluster, "kubectl get crd "+hcov1.CRDName+" -o jsonpath='{.spec.versions[*].name}'"))
	assert.NotContains(t, shell(t, s.Cluster, "kubectl get deployments -A -o wide"), ":0.1.0")

	t.Log("The documented removal leaves nothing that would stand in the way of a first install.")
	shell(t, s.Cluster, documented(t, "uninstall.md", "Remove the operators"))
}

func (s site) inAnotherNamespace(t *testing.T) {
	run := start(t, s.Cluster, s.args("-n", "openshift-cnv", "--cdi-stub")...)
	run.await(t, "Wait for the operators")
	run.interrupt(t)

	t.Log("With no -n, the plugin finds the operators there.")
	assert.Contains(t, expect(t, s.Cluster, 1, "", "status"), "HyperConverged openshift-cnv/")
	assert.Contains(t, s.planned(t, ""), "HyperConverged openshift-cnv/"+hcov1.Name)
	shell(t, s.Cluster, documented(t, "uninstall.md", "Remove the operators"))
}

// rollOut does the part of the Deployment controller and of the kubelet, but for starting a program.
func (s site) rollOut(except ...string) {
	var deployments appsv1.DeploymentList
	s.List(&deployments)
	for _, d := range deployments.Items {
		if slices.Contains(except, d.Name) {
			continue
		}
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: d.Namespace, Name: d.Name, Labels: d.Spec.Template.Labels}, Spec: d.Spec.Template.Spec}
		s.Poll("the pod of "+d.Name, func() bool { return client.IgnoreAlreadyExists(s.Client.Create(s.Context(), pod.DeepCopy())) == nil })
		s.PatchStatus(&d, fmt.Sprintf(`{status: {observedGeneration: %d, replicas: 1, updatedReplicas: 1, readyReplicas: 1}}`, d.Generation))
	}
}

func kubeVirt() *unstructured.Unstructured {
	return harness.KubeVirt.Object("kubevirt", hcov1.KubeVirtName)
}

func (s site) firstInstall(t *testing.T) {
	run := start(t, s.Cluster, s.args("--cdi-stub", "--kubevirt-version=1.7.4", "--peer-registry=mirror.example")...)
	run.await(t, "waiting: hco-operator is not running: its Deployment has no pod")
	s.rollOut()
	for _, op := range harness.Operators {
		s.Sandbox(whyEmpty).AddReplica(op)
	}
	s.Replay(kubeVirt(), harness.KubeVirtDeploying, "v1.7.4")
	run.await(t, "KubeVirt Progressing")
	s.Replay(kubeVirt(), harness.KubeVirtReady, "v1.7.4")
	require.Zero(t, run.status(), run.output())
	assert.True(t, strings.HasSuffix(run.output(), "  Available\n"), run.output())
	s.Get(hyperConvergedInV1())
	s.releases.downloads()
	for _, version := range []string{"v1beta1", "v1"} {
		assert.NotContains(t, expect(t, s.Cluster, 0, fileIn(version, "{}"), "diff", "-f", "-"), "@@", version)
	}
}

func (s site) again(t *testing.T) {
	hc := hyperConvergedInV1()
	s.Patch(hc, `{spec: {storage: {scratchSpaceStorageClass: fast}}}`)
	kept := []client.Object{hc, the.CRD(hcov1.CRDName), harness.Deployment(harness.HCO), harness.Deployment(harness.CDI)}
	for _, obj := range kept {
		s.Get(obj)
	}
	assert.Contains(t, expect(t, s.Cluster, 0, "", s.args("--kubevirt-version=v1.7.4")...), "Apply virt-operator v1.7.4 again")
	s.AssertUntouched(kept...)

	backup := t.TempDir()
	expect(t, s.Cluster, 0, "", "export", "--dir", backup)
	restored := s.planned(t, "", "-f", filepath.Join(backup, "2-hyperconverged.yaml"))["HyperConverged "+harness.OperatorNamespace+"/"+hcov1.Name]
	assert.Equal(t, hc.Object["spec"], restored.Object["spec"])

	t.Log("A later kubectl apply removes what its file no longer has, as after an apply of its own.")
	const file = "{apiVersion: hco.kubevirt.io/v1, kind: HyperConverged, spec: {}, metadata: {name: " + hcov1.Name + ", namespace: " + harness.OperatorNamespace
	expect(t, s.Cluster, 0, file+", labels: {team: ours}}}", s.args("--kubevirt-version=v1.7.4", "-f", "-")...)
	shell(t, s.Cluster, "kubectl apply -f "+write(t, "---\n"+file+"}}"))
	s.Get(hc)
	assert.NotContains(t, hc.GetLabels(), "team")

	withoutImages := hyperConverged(harness.OperatorNamespace, "{enableCommonBootImageImport: false}")
	assert.Contains(t, s.Plugin(withoutImages, s.args("--dry-run", "-f", "-")...).Stderr, "warning: the file retires the golden image kubevirt-os-images/fedora")

	out := expect(t, s.Cluster, 1, hyperConverged("openshift-cnv", "{}"), s.args("-f", "-")...)
	assert.Contains(t, out, "change its namespace to "+harness.OperatorNamespace)
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args("-n", "openshift-cnv")...), "installed in the namespace "+harness.OperatorNamespace)

	t.Log("A hand edit of a Deployment is not undone in silence.")
	s.Patch(harness.Deployment(harness.SSP), `{spec: {replicas: 2}}`)
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args()...), "someone has set .spec.replicas in Deployment")
	s.planned(t, "", "--force-conflicts")
	s.Patch(harness.Deployment(harness.SSP), `{spec: {replicas: 1}}`)
}

// takingTurns has each way of applying a file remove what each other way has set.
func (s site) takingTurns(t *testing.T) {
	s.rollOut()
	file := func(spec string) string { return fileIn("v1", spec) }
	plugin := func(text string) {
		expect(t, s.Cluster, 0, "", s.args("--kubevirt-version=v1.7.4", "-f", write(t, text))...)
	}
	kubectl := func(flags string) func(string) {
		return func(text string) { shell(t, s.Cluster, "kubectl apply "+flags+" -f "+write(t, text)) }
	}
	const destructive = "{deployment: {uninstallStrategy: RemoveWorkloads}}"
	for _, turn := range []struct {
		name        string
		set, remove func(string)
	}{
		{"the plugin after kubectl", kubectl(""), plugin},
		{"kubectl after the plugin", plugin, kubectl("")},
		{"the plugin after kubectl on the server", kubectl("--server-side --force-conflicts"), plugin},
		{"kubectl on the server after the plugin", plugin, kubectl("--server-side")},
	} {
		turn.set(file(destructive))
		turn.remove(file("{}"))
		hc := hyperConvergedInV1()
		s.Get(hc)
		assert.NotContains(t, jsonOf(t, hc.Object["spec"]), "RemoveWorkloads", turn.name)
		assert.Contains(t, jsonOf(t, hc.Object["spec"]), `"scratchSpaceStorageClass":"fast"`, "what a patch has set stays: "+turn.name)
	}

	t.Log("A file that does not fit kubectl's annotation is applied without it.")
	plugin(strings.Replace(file("{}"), "metadata: {", "metadata: {annotations: {note: "+strings.Repeat("x", 150<<10)+"}, ", 1))
	large := hyperConvergedInV1()
	s.Get(large)
	assert.Len(t, large.GetAnnotations()["note"], 150<<10)
	assert.NotContains(t, large.GetAnnotations(), "kubectl.kubernetes.io/last-applied-configuration")
	plugin(file("{}"))
}

func (s site) afterAbandoning(t *testing.T) {
	hc := hyperConvergedInV1()
	s.Patch(hc, `{metadata: {annotations: {`+hcov1.AnnotationAbandonUninstall+`: "true"}}}`)
	s.Delete(hc)
	s.WaitGone(hyperConvergedInV1())
	assert.Contains(t, expect(t, s.Cluster, 0, "", s.args("--kubevirt-version=v1.7.4")...), "with the settings of revision")
	restored := hyperConvergedInV1()
	s.Get(restored)
	assert.Equal(t, hc.Object["spec"], restored.Object["spec"])
	assert.NotContains(t, restored.GetAnnotations(), hcov1.AnnotationAbandonUninstall)
}

func (s site) handOver(t *testing.T) {
	s.Serve(harness.NetworkAddonsConfig)
	own := harness.NetworkAddonsConfig.Object("", hcov1.NetworkAddonsName)
	t.Cleanup(func() {
		s.Patch(hyperConvergedInV1(), `{metadata: {annotations: {`+hcov1.AnnotationForgetComponents+`: NetworkAddonsConfig}}}`)
		s.Withdraw(harness.NetworkAddonsConfig)
	})
	s.WaitExists(own)
	s.Patch(hyperConvergedInV1(), `{metadata: {annotations: {pause.hco.kubevirt.io/all: "`+time.Now().Add(time.Hour).Format(time.RFC3339)+`"}}}`)
	s.Settle()
	s.Discard(own)
	own = harness.NetworkAddonsConfig.Object("", hcov1.NetworkAddonsName)
	own.SetAnnotations(map[string]string{"keelson.dev/adopt": "true"})
	own.Object["spec"] = map[string]any{"macvtap": map[string]any{}}
	s.Create(own)
	s.Patch(hyperConvergedInV1(), `{metadata: {annotations: {pause.hco.kubevirt.io/all: null}}}`)

	assert.Regexp(t, `error: .*NetworkAddonsConfig cluster .* would drop or change macvtap`, expect(t, s.Cluster, 1, "", s.args("--kubevirt-version=v1.7.4")...))
	s.AssertUntouched(own)
}

func (s site) upgrade(t *testing.T) {
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args("--kubevirt-version=v1.9.0")...), "one minor version at a time")

	t.Log("A tenant's Deployment decides nothing, although it comes first by name.")
	operator := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "kubevirt", Name: "virt-operator"}}
	forged := s.Copy(operator, `"namespace":"kubevirt"`, `"namespace":"default"`, "mirror.example", "evil.example")
	assert.Contains(t, jsonOf(t, s.planned(t, "")["Deployment kubevirt/virt-operator"]), "mirror.example/virt-operator:v1.8.4")
	s.Discard(forged)

	run := start(t, s.Cluster, s.args("--emulation")...)
	run.await(t, "Move virt-operator from v1.7.4 to v1.8.4")
	run.await(t, "is still replacing its pods")
	s.rollOut()
	harness.WaitFor(s.Cluster, kubeVirt(), func(t *assert.CollectT, resource *unstructured.Unstructured) {
		on, _, _ := unstructured.NestedBool(resource.Object, "spec", "configuration", "developerConfiguration", "useEmulation")
		assert.True(t, on)
	})

	t.Log("The old version looks healthy until the new operator begins its rollout.")
	s.Replay(kubeVirt(), harness.KubeVirtReady, "v1.7.4")
	run.await(t, "KubeVirt Upgrading")
	s.Replay(kubeVirt(), harness.KubeVirtReady, "v1.8.4")

	t.Log("Once no pod of 1.7 is left, its gate goes, and virt-operator reports on that spec too.")
	harness.WaitFor(s.Cluster, kubeVirt(), func(t *assert.CollectT, resource *unstructured.Unstructured) {
		gates, _, _ := unstructured.NestedStringSlice(resource.Object, "spec", "configuration", "developerConfiguration", "featureGates")
		assert.NotContains(t, gates, "MultiArchitecture")
	})
	s.Replay(kubeVirt(), harness.KubeVirtReady, "v1.8.4")
	require.Zero(t, run.status(), run.output())
	assert.NotContains(t, run.output(), "turns off the feature gates")
	assert.NotContains(t, s.Plugin(fileIn("v1", "{}"), "diff", "-f", "-").Stdout, "useEmulation", "no apply removes it")
	hc := hyperConvergedInV1()
	s.Get(hc)
	assert.Contains(t, jsonOf(t, hc.Object["spec"]), `"scratchSpaceStorageClass":"fast"`)

	s.releases.downloads()
	assert.NotContains(t, s.planned(t, ""), "Deployment kubevirt/virt-operator")
	assert.Empty(t, s.releases.downloads(), "an install that is current needs no internet")
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args("--kubevirt-version=v1.7.4")...), "cannot go back")

	t.Log("Without its Deployment, the version that runs still counts.")
	s.Delete(operator)
	assert.Contains(t, expect(t, s.Cluster, 1, "", s.args("--kubevirt-version=v1.7.4")...), "cannot go back")
}
