package kind

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	v1 "keelson.dev/hco/api/v1"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

const (
	hookName = "keelson-hook"
	crdKind  = "CustomResourceDefinition"
	// inert would change if Helm or the kubelet expanded it.
	inert = "{{ .Release.Name }} $(HOME)"
)

func TestKindHelm(t *testing.T) {
	k := harness.NewKind(t, "the chart's hooks are Jobs", harness.AllStopped())
	helm(t, k, "", "lint", "--strict", k.Chart())
	assertDefaultsMatchTheManifest(t, k)
	assertValuesLand(t, k)
	assertTheModesRender(t, k)
	withV1 := helm(t, k, "api: {v1: true}", "template", k.Chart(), "--values=-", "--namespace=elsewhere")
	assert.Contains(t, find[appsv1.Deployment](t, k.Decode(withV1), "Deployment", harness.HCO.Name()).Spec.Template.Spec.Containers[0].Args, "--conversion-port=9444")
	assert.Equal(t, v1.Conversion("elsewhere"), find[apiextensionsv1.CustomResourceDefinition](t, k.Decode(withV1), crdKind, hcov1.CRDName).Spec.Conversion)
	assert.Contains(t, k.Helm("hyperconverged: {apiVersion: hco.kubevirt.io/v1}", "template", k.Chart(), "--values=-").Stderr, "needs api.v1")
	assert.Contains(t, k.Helm("imagePulSecrets: []", "template", k.Chart(), "--values=-").Stderr, "imagePulSecrets")

	k.RemoveInstall()
	t.Cleanup(func() { helm(t, k, "", "uninstall", "keelson", "--no-hooks", "--ignore-not-found") })
	// The CRDs are those of install.yaml, which the harness cannot do without.
	helm(t, k, `{cdi: {enabled: true}, hyperconverged: {annotations: {note: "`+inert+`"}, spec: {scratchSpaceStorageClass: old}}}`,
		"install", "keelson", k.Chart(), "--values=-", "--wait", "--take-ownership")
	hc := availableNow(t, k)
	assert.Equal(t, inert, hc.Annotations["note"])
	assert.Equal(t, "old", hc.Spec.ScratchSpaceStorageClass)

	// These values no longer ask for the stub, and the release keeps it.
	helm(t, k, `hyperconverged: {spec: {storageImport: {insecureRegistries: [mirror.example]}}}`,
		"upgrade", "keelson", k.NextChart(), "--values=-", "--wait")
	hc = availableNow(t, k)
	assert.Equal(t, harness.NextVersion, hc.Status.Versions[0].Version)
	assert.NotContains(t, hc.Annotations, "note")
	assert.Empty(t, hc.Spec.ScratchSpaceStorageClass)
	storage := the.CDI()
	k.Get(storage)
	assert.Equal(t, []string{"mirror.example"}, storage.Spec.Config.InsecureRegistries)
	var secrets corev1.SecretList
	k.List(&secrets, client.MatchingLabels{"owner": "helm", "status": "deployed"})
	require.Len(t, secrets.Items, 1)
	assert.Less(t, len(secrets.Items[0].Data["release"]), corev1.MaxSecretSize*3/4, "the release must leave room for values")

	// The next values would be refused if the hook still owned the field.
	helm(t, k, "", "upgrade", "keelson", k.NextChart(), "--reuse-values", "--set=gitops=true", "--wait", "--take-ownership")
	harness.WaitFor(k.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.False(t, slices.ContainsFunc(hc.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == "keelson-chart" }))
	})
	helm(t, k, `{gitops: true, hyperconverged: {spec: {storageImport: {insecureRegistries: [other.example]}}}}`,
		"upgrade", "keelson", k.NextChart(), "--values=-", "--wait")
	helm(t, k, "", "upgrade", "keelson", k.NextChart(), "--reuse-values", "--set=gitops=false", "--wait")
	k.AssertKept(hc)

	k.Delete(harness.Webhooks(harness.HCO))
	volume := k.CreateYAML(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume, metadata: {name: precious, namespace: default},
  spec: {source: {blank: {}}, storage: {resources: {requests: {storage: 1Gi}}}}}`)[0]
	source := k.CreateYAML(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataSource, metadata: {name: mine, namespace: default}, spec: {source: {}}}`)[0]
	refusal := k.Helm("", "uninstall", "keelson")
	assert.NotZero(t, refusal.Status)
	assert.Contains(t, refusal.Stderr, "DataVolume default/precious, DataSource default/mine")
	assert.Nil(t, availableNow(t, k).DeletionTimestamp)

	k.Delete(volume)
	k.Delete(source)
	k.WaitGone(volume, source)
	helm(t, k, "", "uninstall", "keelson")
	k.AssertNothingLeft()
	for _, op := range harness.Operators {
		k.WaitGone(&coordinationv1.Lease{ObjectMeta: the.OperatorObject(op.Name())},
			&corev1.Secret{ObjectMeta: the.OperatorObject(op.Name() + "-self-issued")})
	}
	for _, obj := range k.Decode(helm(t, k, "", "template", k.Chart(), "--set=cdi.enabled=true")) {
		if obj.GetKind() == crdKind {
			k.Get(obj)
		} else {
			k.WaitGone(obj)
		}
	}
	helm(t, k, "", "install", "keelson", k.Chart(), "--set=cdi.enabled=true", "--dry-run=server") // The CRDs that stayed are not in the way.
}

func helm(t *testing.T, k harness.Kind, values string, args ...string) string {
	t.Helper()
	out := k.Helm(values, args...)
	require.Zero(t, out.Status, "helm %v: %s", args, out.Stderr)
	return out.Stdout
}

// availableNow does not wait: that is Helm's part.
func availableNow(t *testing.T, k harness.Kind) *hcov1.HyperConverged {
	t.Helper()
	hc := the.HyperConverged()
	k.Get(hc)
	assert.Equal(t, hc.Generation, hc.Status.ObservedGeneration)
	assert.True(t, meta.IsStatusConditionTrue(hc.Status.Conditions, hcov1.ConditionAvailable), "%+v", hc.Status.Conditions)
	return hc
}

func assertDefaultsMatchTheManifest(t *testing.T, k harness.Kind) {
	t.Helper()
	text := strings.NewReplacer( // what the chart adds, besides the hooks
		"    helm.sh/resource-policy: keep\n", "",
		"        - --validator-image="+k.Image(harness.SSP)+"\n", "",
	).Replace(helm(t, k, "", "template", k.Chart(), "--set=cdi.enabled=true"))
	rendered := slices.DeleteFunc(k.Decode(text), func(obj *unstructured.Unstructured) bool { return strings.HasPrefix(obj.GetName(), hookName) })
	shipped := slices.DeleteFunc(k.Shipped(), func(obj *unstructured.Unstructured) bool { return obj.GetKind() == "Namespace" })
	require.Equal(t, len(shipped), len(rendered))
	for _, want := range shipped {
		assert.Equal(t, want, find[unstructured.Unstructured](t, rendered, want.GetKind(), want.GetName()))
	}
}

func assertValuesLand(t *testing.T, k harness.Kind) {
	t.Helper()
	text := helm(t, k, `
imageRegistry: mirror.example/k
imagePullPolicy: Always
imagePullSecrets: [{name: a}, {name: b}]
placement: {nodeSelector: {role: infra}, tolerations: [{key: "`+inert+`"}], affinity: {nodeAffinity: {}}}
certificates: {lifetime: 720h}
requiredComponents: [KubeVirt, NetworkAddonsConfig]
kubevirtNamespace: virt
ssp: {image: "mirror.example/ssp:1", tlsSecret: mine, extraArgs: [--zap-log-level=debug], resources: {limits: {memory: 1Gi}}}
cdi: {enabled: false}`, "template", k.Chart(), "--values=-", "--namespace=elsewhere")
	for _, unwanted := range []string{"name: cdi-operator", "CDI_VERSION", "name: cdis.cdi.kubevirt.io", "namespace: " + harness.OperatorNamespace} {
		assert.False(t, strings.Contains(text, unwanted), "the chart renders %q", unwanted) // NotContains would print it all
	}

	objects := k.Decode(text)
	hcoPod := find[appsv1.Deployment](t, objects, "Deployment", harness.HCO.Name()).Spec.Template.Spec
	sspPod := find[appsv1.Deployment](t, objects, "Deployment", harness.SSP.Name()).Spec.Template.Spec
	hookPod := find[batchv1.Job](t, objects, "Job", hookName).Spec.Template.Spec
	for _, pod := range []corev1.PodSpec{hcoPod, sspPod, hookPod} {
		assert.Equal(t, []corev1.LocalObjectReference{{Name: "a"}, {Name: "b"}}, pod.ImagePullSecrets)
		assert.Equal(t, map[string]string{corev1.LabelOSStable: "linux", "role": "infra"}, pod.NodeSelector)
		assert.Equal(t, []corev1.Toleration{{Key: inert}}, pod.Tolerations)
		assert.NotNil(t, pod.Affinity)
		assert.Equal(t, corev1.PullAlways, pod.Containers[0].ImagePullPolicy)
		assert.Equal(t, hcoPod.SecurityContext, pod.SecurityContext)
		assert.Equal(t, hcoPod.Containers[0].SecurityContext, pod.Containers[0].SecurityContext)
	}
	assert.Contains(t, hcoPod.Containers[0].Image, "mirror.example/k/hco-operator:")
	assert.Subset(t, hcoPod.Containers[0].Args, []string{"--required-components=KubeVirt,NetworkAddonsConfig", "--kubevirt-namespace=virt"})
	assert.Equal(t, hcoPod.Containers[0].Image, hookPod.Containers[0].Image)
	assert.Equal(t, "mirror.example/ssp:1", sspPod.Containers[0].Image)
	assert.Subset(t, sspPod.Containers[0].Args,
		[]string{"--validator-image=mirror.example/ssp:1", "--validator-pull-secrets=a,b", "--webhook-cert-lifetime=720h", "--zap-log-level=debug"})
	assert.Equal(t, "1Gi", sspPod.Containers[0].Resources.Limits.Memory().String())
	assert.Equal(t, &corev1.SecretVolumeSource{SecretName: "mine"}, sspPod.Volumes[0].Secret)
}

func assertTheModesRender(t *testing.T, k harness.Kind) {
	t.Helper()
	for values, want := range map[string][]string{
		"{}":                                 {"Job keelson-hook", "Job keelson-hook-mend", "Job keelson-hook-uninstall"},
		"{hyperconverged: {enabled: false}}": {"Job keelson-hook-uninstall"},
		"{gitops: true}":                     {"HyperConverged " + hcov1.Name},
		"{gitops: true, hyperconverged: {enabled: false}}": nil,
	} {
		var all, got []string
		for _, obj := range k.Decode(helm(t, k, values, "template", k.Chart(), "--values=-")) {
			name := obj.GetKind() + " " + obj.GetName()
			assert.NotContains(t, all, name, "kustomize refuses two objects of one name")
			if all = append(all, name); obj.GetKind() == "Job" || obj.GetKind() == "HyperConverged" {
				got = append(got, name)
			}
		}
		assert.ElementsMatch(t, want, got, values)
	}
	for values, typo := range map[string]string{
		"hyperconverged: {spec: {infra: {nodePlacment: {}}}}":                                        "nodePlacment",
		"{api: {v1: true}, hyperconverged: {apiVersion: hco.kubevirt.io/v1, spec: {workloads: {}}}}": "workloads",
	} {
		assert.Contains(t, k.Helm(values, "template", k.Chart(), "--values=-").Stderr, typo)
	}
}

func find[T any](t *testing.T, objects []*unstructured.Unstructured, kind, name string) *T {
	t.Helper()
	i := slices.IndexFunc(objects, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == kind && obj.GetName() == name })
	require.NotEqual(t, -1, i, "the chart has no %s %s", kind, name)
	typed := new(T)
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(objects[i].Object, typed))
	return typed
}
