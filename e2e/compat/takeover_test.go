package compat

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/certs"
)

func TestTakeoverFrom118OnOpenShift(t *testing.T) {
	u := newUpstream(t, "1.18.1", true, nil)
	machine := harness.VirtualMachine.Object("default", "machine")
	machine.SetAnnotations(map[string]string{"vm.kubevirt.io/skip-validations": ""})
	validator := u.recorded("ValidatingWebhookConfiguration", "virt-template-validator")
	u.DefaultStorageClass("standard")
	image := u.Import(the.Cron("fedora-image-cron"), harness.Digest(1))
	u.Get(image)
	before := u.hyperConvergedIn("v1beta1")

	t.Log("a dry run, or an answer of no, shows the plan and changes nothing")
	definition := the.CRD(hcov1.CRDName)
	u.Get(definition)
	plan := u.Plugin("", "takeover", "--dry-run")
	require.Zero(t, plan.Status, plan.Stderr)
	for _, line := range []string{"Deployment kubevirt-hyperconverged/ssp-operator", "validate-hco.kubevirt.io", "with hco.kubevirt.io/v1 on"} {
		assert.Contains(t, plan.Stdout, line)
	}
	assert.Equal(t, 1, u.Plugin("n\n", "takeover").Status)
	u.AssertUntouched(definition, u.recorded("Deployment", upstreamHCO), before)
	u.WaitGone(&corev1.Secret{ObjectMeta: the.OperatorObject("keelson-takeover")})

	t.Log("the takeover keeps every setting and image, and upstream is gone")
	file := filepath.Join(t.TempDir(), "backup.yaml")
	u.mustTakeOver("--backup="+file, "--image-registry=registry.example/keelson")
	assert.Equal(t, []string{"v1"}, u.storedVersions())
	assert.Equal(t, before.Object["spec"].(map[string]any)["dataImportCronTemplates"], u.hyperConvergedIn("v1beta1").Object["spec"].(map[string]any)["dataImportCronTemplates"])
	u.assertPeersAreAsTheyWere()
	u.AssertKept(image, validator, u.recorded("ConfigMap", "virtio-win"))
	assert.NotContains(t, validator.GetAnnotations(), certs.InjectAnnotation)
	u.Create(machine)
	u.WaitGone(u.recorded("Deployment", upstreamHCO), u.recorded("ValidatingWebhookConfiguration", "validate-hco.kubevirt.io"),
		u.recorded("PrometheusRule", "prometheus-k8s-rules-cnv"), u.recorded("ClusterRole", upstreamHCO))
	viewer := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "keelson-viewer"}}
	u.Get(viewer)
	operator := harness.Deployment(harness.SSP)
	u.Get(operator)
	assert.Contains(t, operator.Spec.Template.Spec.Containers[0].Image, "registry.example/keelson/ssp-operator:")
	saved, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Contains(t, string(saved), "defaultCPUModel: EPYC")
	assert.Contains(t, u.mustTakeOver().Stdout, "nothing of upstream is in its way")

	t.Log("a revert needs no operator, survives a crash anywhere, and keeps an edit that was made meanwhile")
	u.Patch(u.hyperConvergedIn("v1beta1"), `{spec: {vmStateStorageClass: later}}`)
	u.killKeelson()
	u.takeOverWithCrashes("--revert")
	assert.Equal(t, []string{"v1beta1"}, u.storedVersions())
	after := u.hyperConvergedIn("v1beta1")
	require.NoError(t, unstructured.SetNestedField(before.Object, "later", "spec", "vmStateStorageClass"))
	delete(after.Object["spec"].(map[string]any), "applicationAwareConfig") // Storing in v1 has spelled its defaults out.
	assert.Equal(t, before.Object["spec"], after.Object["spec"])
	assert.Equal(t, before.Object["status"], after.Object["status"])
	u.assertManifestsAreBack()
	u.AssertKept(image, machine, u.recorded("SSP", hcov1.SSPName))
	u.WaitGone(&rbacv1.Role{ObjectMeta: the.OperatorObject("virt-template-validator")}, viewer)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: harness.OperatorNamespace}}
	u.Get(namespace)
	assert.Empty(t, namespace.Annotations, "Keelson's proof that it has labelled the namespace")
}

func TestTakeoverFrom119OnKubernetesSurvivesCrashes(t *testing.T) {
	u := newUpstream(t, "1.19.0", false, func(obj *unstructured.Unstructured) {
		switch obj.GetKind() {
		case "KubeVirt": // As upstream does under KVM_EMULATION, and on plain Kubernetes.
			require.NoError(t, unstructured.SetNestedField(obj.Object, true, "spec", "configuration", "developerConfiguration", "useEmulation"))
			obj.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "hco.kubevirt.io/v1", Kind: "HyperConverged", Name: hcov1.Name}})
		case "NetworkAddonsConfig":
			withoutOpenShift(obj)
		case "HyperConverged":
			obj.Object["spec"] = inV1(t, obj)["spec"]
			obj.SetAPIVersion("hco.kubevirt.io/v1")
		}
	})
	u.takeOverWithCrashes()
	u.assertPeersAreAsTheyWere()
	hc := u.hyperConvergedIn("v1")
	model, _, _ := unstructured.NestedString(hc.Object, "spec", "virtualization", "virtualMachineOptions", "defaultCPUModel")
	assert.Equal(t, "EPYC", model)
	crons := &cdiv1.DataImportCronList{}
	u.List(crons)
	assert.Empty(t, crons.Items, "upstream imports nothing on plain Kubernetes")

	t.Log("with no HyperConverged to give back, a revert leaves Keelson running")
	again := u.Exported(hc)
	u.Patch(hc, `{metadata: {annotations: {`+hcov1.AnnotationAbandonUninstall+`: "true"}}}`)
	u.Delete(hc)
	u.WaitGone(hc)
	running := harness.Deployment(harness.HCO)
	u.Get(running)
	assert.Contains(t, u.takeover(nil, "--revert").Stderr, "nothing to give back")
	u.AssertKept(running)
	u.Create(again)

	t.Log("an uninstall leaves nothing of upstream's, but for the class that virt-operator runs with")
	u.Delete(hc)
	u.Poll("the uninstall", func() bool { return u.Client.Get(u.Context(), client.ObjectKeyFromObject(hc), hc) != nil })
	for _, obj := range u.objects {
		if obj.GetKind() == "PriorityClass" {
			u.AssertKept(obj)
		} else {
			u.WaitGone(obj)
		}
	}
	u.WaitGone(&corev1.Secret{ObjectMeta: the.OperatorObject("keelson-takeover")})
}

// inV1 converts with the plugin, which the pairs hold to upstream's results.
func inV1(t *testing.T, hc *unstructured.Unstructured) (converted map[string]any) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "hc.yaml")
	text, err := yaml.Marshal(hc.Object)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, text, 0o600))
	text, err = exec.CommandContext(t.Context(), repository("bin", "kubectl-hco"), "convert", "-f", file).Output()
	require.NoError(t, err)
	text, err = yaml.YAMLToJSON(text)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &converted))
	return converted
}

func TestTakeoverTidiesUpAfterOurManifests(t *testing.T) {
	onlyInLongRuns(t)
	u := newUpstream(t, "1.17.3", true, nil)
	before := u.hyperConvergedIn("v1beta1")
	hco, _ := filepath.Abs(repository("hco", "config"))
	ssp, _ := filepath.Abs(repository("ssp", "config"))
	applied := u.Sandbox("it runs kubectl").Shell(fmt.Sprintf("kubectl apply -k %s; kubectl apply -k %s", hco, ssp))
	require.Contains(t, applied.Stderr, "field is immutable")

	t.Log("HCO stands back, and names upstream")
	mark := u.Mark()
	u.work()
	hc := harness.WaitFor(u.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		c := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionStandingBack)
		require.NotNil(t, c)
		assert.Contains(t, c.Message, upstreamHCO)
	})
	assert.Equal(t, "1.17.3", hc.Status.Versions[0].Version)
	assert.Contains(t, u.Plugin("", "status").Stdout, "kubectl hco takeover")
	assert.Empty(t, u.WritesSince(mark).By(harness.HCO).PastStartUp().Where(func(e harness.Entry) bool {
		return e.Subresource != "status" && e.Resource != "events"
	}))

	u.mustTakeOver()
	assert.Equal(t, []string{"v1beta1"}, u.storedVersions())
	assert.Equal(t, before.Object["spec"], u.hyperConvergedIn("v1beta1").Object["spec"])
	u.assertPeersAreAsTheyWere()
	u.Patch(the.HyperConverged(), `{spec: {vmStateStorageClass: later}}`)

	t.Log("a revert takes away what HCO had added to upstream's status")
	u.killKeelson()
	assert.Contains(t, u.mustTakeOver("--revert").Stderr, "apply upstream's manifests again")
	assert.Equal(t, u.recorded("HyperConverged", hcov1.Name).Object["status"].(map[string]any)["conditions"],
		u.hyperConvergedIn("v1beta1").Object["status"].(map[string]any)["conditions"])
}

var (
	olm           = schema.GroupVersion{Group: "operators.coreos.com", Version: "v1alpha1"}
	csvs          = harness.StandIn{GroupVersionKind: olm.WithKind("ClusterServiceVersion"), Scope: apiextensionsv1.NamespaceScoped}
	subscriptions = harness.StandIn{GroupVersionKind: olm.WithKind("Subscription"), Scope: apiextensionsv1.NamespaceScoped}
)

func TestTakeoverKeepsThePeersOfACSV(t *testing.T) {
	u := newUpstream(t, "1.18.1", true, func(obj *unstructured.Unstructured) {
		if obj.GetKind() == "KubeVirt" { // Keelson would drop it, and so restart every pod.
			obj.Object["spec"].(map[string]any)["imagePullPolicy"] = "Always"
		}
	})
	u.Serve(csvs, subscriptions)
	csv, subscription := csvs.Object(harness.OperatorNamespace, "kubevirt-hyperconverged-operator.v1.18.1"), subscriptions.Object(harness.OperatorNamespace, "hco")
	csv.SetFinalizers([]string{"operators.coreos.com/csv-cleanup"})
	subscription.Object["spec"] = map[string]any{"name": "community-kubevirt-hyperconverged"}
	u.Create(csv, subscription)
	u.PatchStatus(subscription, fmt.Sprintf(`{status: {currentCSV: %s, installedCSV: %[1]s}}`, csv.GetName()))
	virtOperator := &appsv1.Deployment{ObjectMeta: the.OperatorObject("virt-operator")}
	for _, obj := range []client.Object{virtOperator, u.recorded("Deployment", upstreamHCO), u.recorded("Deployment", "ssp-operator")} {
		u.Patch(obj, fmt.Sprintf(`{metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s}]}}`, olm, csv.GetKind(), csv.GetName(), csv.GetUID()))
	}

	refused := u.takeover(nil)
	assert.Contains(t, refused.Stdout, "-  imagePullPolicy: Always")
	assert.Equal(t, 1, refused.Status)
	assert.Contains(t, refused.Stderr, "pods would restart: KubeVirt's, for spec.imagePullPolicy")
	u.AssertKept(csv)

	u.Patch(u.hyperConvergedIn("v1beta1"), fmt.Sprintf(`{metadata: {annotations: {%s: %q}}}`,
		hcov1.AnnotationKubeVirtPatch, `[{"op": "add", "path": "/spec/imagePullPolicy", "value": "Always"}]`))
	u.mustTakeOver()
	u.WaitGone(csv, subscription)
	u.AssertKept(virtOperator)
	assert.Empty(t, virtOperator.OwnerReferences)
	u.assertPeersAreAsTheyWere()

	t.Log("a revert subscribes again, to the version that was installed")
	u.killKeelson()
	waitsForOLM := func(stdout string) bool { return strings.Contains(stdout, "it does not exist yet") }
	assert.True(t, waitsForOLM(u.takeover(waitsForOLM, "--revert").Stdout))
	u.Get(subscription)
	assert.Equal(t, csv.GetName(), subscription.Object["spec"].(map[string]any)["startingCSV"])
}

// ownedByTheHyperConverged returns such extras, as upstream made them.
func (u *upstream) ownedByTheHyperConverged() (extras []*unstructured.Unstructured) {
	for _, obj := range u.objects {
		if owners := obj.GetOwnerReferences(); len(owners) > 0 && owners[0].Kind == "HyperConverged" && obj.GetKind() != "KubeVirt" {
			extras = append(extras, obj.DeepCopy())
		}
	}
	require.NotEmpty(u.t, extras)
	return extras
}

func TestATakeoverLosesNothingByASlip(t *testing.T) {
	onlyInLongRuns(t)
	u := newUpstream(t, "1.18.1", true, nil)
	backup := &corev1.Secret{ObjectMeta: the.OperatorObject("keelson-takeover")}
	kept := []client.Object{backup, u.recorded("ConfigMap", "virtio-win"), u.recorded("ConsoleCLIDownload", "virtctl-clidownloads-kubevirt-hyperconverged")}
	replaceCDI := func() {
		u.WaitExists(kept...)
		cdi := the.CDI()
		u.Get(cdi)
		// The garbage collector has been at work once this has gone.
		witness := &corev1.ConfigMap{ObjectMeta: the.OperatorObject("witness")}
		witness.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(cdi, cdiv1.GroupVersion.WithKind("CDI"))}
		u.Create(witness)
		u.Delete(cdi)
		u.WaitGone(witness)
		u.WaitExists(the.CDI(), the.Cron("fedora-image-cron"))
		u.AssertKept(kept...)
	}

	t.Log("an uninstall leaves upstream's stack alone, and says whose it is")
	refused := u.Plugin("", "uninstall", "--yes", "--remove-workloads", "--timeout=5s")
	assert.Equal(t, 1, refused.Status)
	require.Contains(t, refused.Stderr, "upstream")
	u.AssertKept(u.recorded("HyperConverged", hcov1.Name))

	t.Log("the copy of the backup replaces no file, and is its owner's alone")
	taken, file := filepath.Join(t.TempDir(), "taken"), filepath.Join(t.TempDir(), "backup.yaml")
	require.NoError(t, os.WriteFile(taken, []byte("earlier"), 0o600))
	assert.Contains(t, u.takeover(nil, "--backup="+taken).Stderr, "exists")
	earlier, err := os.ReadFile(taken)
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(earlier))
	u.WaitGone(backup)
	u.mustTakeOver("--backup="+file, "--image-registry=registry.example/misspelt")
	info, err := os.Stat(file)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	t.Log("a second run corrects the registry")
	u.mustTakeOver("--backup="+file, "--image-registry=registry.example/keelson")
	for _, op := range []harness.Operator{harness.HCO, harness.SSP} {
		deployment := harness.Deployment(op)
		u.Get(deployment)
		assert.NotContains(t, fmt.Sprint(deployment.Spec), "misspelt")
	}

	t.Log("the backup and the extras outlive the CDI resource")
	replaceCDI()

	for _, was := range u.ownedByTheHyperConverged() {
		u.Get(was)
		assert.Empty(t, was.GetOwnerReferences(), "an uninstall that is called off would collect %s", was.GetName())
	}

	t.Log("so do those that release 0.2.0 gave to it, once the takeover has run again")
	cdi := the.CDI()
	u.Get(cdi)
	for _, obj := range kept {
		u.Patch(obj, fmt.Sprintf(`{metadata: {annotations: null, ownerReferences: [{apiVersion: %s, kind: CDI, name: %s, uid: %s}]}}`,
			cdiv1.GroupVersion, cdi.Name, cdi.UID))
	}
	grant := []client.Object{&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: backup.Name}}, &rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: backup.Name}}}
	u.Discard(grant...)
	u.mustTakeOver()
	replaceCDI()

	t.Log("the plugin's uninstall removes them, but not a user's object that has taken the name of one")
	u.Delete(kept[1])
	own := &corev1.ConfigMap{ObjectMeta: the.OperatorObject("virtio-win")}
	u.Create(own)
	u.killKeelson()
	u.Delete(harness.Deployment(harness.HCO))
	u.Delete(harness.Deployment(harness.SSP))
	require.NoError(t, u.Client.DeleteAllOf(t.Context(), &corev1.Pod{}, client.InNamespace(harness.OperatorNamespace)))
	removed := u.Plugin("", "uninstall", "--yes")
	require.Zero(t, removed.Status, removed.Stdout+removed.Stderr)
	u.WaitGone(append(grant, backup, kept[2])...)
	u.AssertKept(own)
}

func TestARevertRestoresACSVThatHadNoSubscription(t *testing.T) {
	onlyInLongRuns(t)
	u := newUpstream(t, "1.18.1", true, nil)
	u.Serve(csvs, subscriptions)
	csv := csvs.Object(harness.OperatorNamespace, "kubevirt-hyperconverged-operator.v1.18.1")
	u.Create(csv)
	operators := []client.Object{u.recorded("Deployment", upstreamHCO), u.recorded("Deployment", "ssp-operator")}
	for _, obj := range operators {
		u.Patch(obj, fmt.Sprintf(`{metadata: {ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %s}]}}`, olm, csv.GetKind(), csv.GetName(), csv.GetUID()))
	}
	u.mustTakeOver()
	u.WaitGone(csv, operators[0])

	u.killKeelson()
	u.BreakUnrelatedAPIs()
	u.mustTakeOver("--revert")
	u.WaitExists(append(operators, csv)...)
	for _, was := range u.ownedByTheHyperConverged() {
		owners := was.GetOwnerReferences()
		u.Get(was)
		assert.Equal(t, owners, was.GetOwnerReferences(), was.GetName())
	}
	u.assertManifestsAreBack()
	u.WaitGone(&rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: "keelson-takeover"}})
}
