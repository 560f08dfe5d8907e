package stack

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	v1 "keelson.dev/hco/api/v1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/certs"
)

const (
	baseWithV1 = "hco/config/v1"
	whyV1      = "it stands in for the conversion Service"
	kubectlHCO = "kubectl -n " + harness.OperatorNamespace + " "
)

func hyperConvergedIn(version, spec string) string {
	return fmt.Sprintf("{apiVersion: hco.kubevirt.io/%s, kind: HyperConverged, metadata: {name: %s, namespace: %s}, spec: %s}",
		version, hcov1.Name, harness.OperatorNamespace, spec)
}

// applyAs applies a spec on the server.
func (s stack) applyAs(manager, version, spec string) error {
	obj := s.Decode(hyperConvergedIn(version, spec))[0]
	return s.Client.Apply(s.t.Context(), client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner(manager))
}

func (s stack) waitStoredVersions(versions ...string) *apiextensionsv1.CustomResourceDefinition {
	s.t.Helper()
	return harness.WaitFor(s.Cluster, the.CRD(hcov1.CRDName), func(t *assert.CollectT, crd *apiextensionsv1.CustomResourceDefinition) {
		assert.Equal(t, versions, crd.Status.StoredVersions)
	})
}

func (s stack) shell(commands string) string {
	s.t.Helper()
	out := s.Sandbox(whyV1).Shell(commands)
	require.Zero(s.t, out.Status, "%s\n%s", commands, out.Stderr)
	return out.Stdout
}

// documentedCommands returns the first block of commands under a heading of docs/v1.md.
func documentedCommands(t *testing.T, heading string) string {
	page, err := os.ReadFile("../../docs/v1.md")
	require.NoError(t, err)
	match := regexp.MustCompile("(?s)## " + heading + "\n.*?```sh\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, match, heading)
	return string(match[1])
}

func (s stack) waitKubeVirtGates(want map[string]bool) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName), func(t *assert.CollectT, obj *unstructured.Unstructured) {
		gates, _, _ := unstructured.NestedStringSlice(obj.Object, "spec", "configuration", "developerConfiguration", "featureGates")
		for gate, on := range want {
			assert.Equal(t, on, slices.Contains(gates, gate), gate)
		}
	})
}

func TestV1IsTurnedOnAndOffAgainAfterTheFirstRelease(t *testing.T) {
	harness.NeedsSandbox(t, whyV1)
	s := newStack(t, harness.Converting(), harness.Released(harness.FirstRelease))
	box := s.Sandbox(whyV1)
	s.Serve(harness.KubeVirt)
	s.PeerOperator(harness.OperatorNamespace, "virt-operator", "v1.8.4", map[string]string{"kubevirt.io": "virt-operator"})
	const onlyInV1beta1 = "tuningPolicy: highBurst, vddkInitImage: old, infra: {}, scratchSpaceStorageClass: mine"
	require.NoError(t, s.applyAs("git", "v1beta1", `{featureGates: {videoConfig: false, alignCPUs: true, objectGraph: true}, `+onlyInV1beta1+`}`))
	s.waitKubeVirtGates(map[string]bool{"AlignCPUs": true})
	box.Upgrade()
	s.Settle()
	before, kubeVirt := the.HyperConverged(), harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName)
	s.Get(before)
	s.Get(kubeVirt)

	t.Log("Turning it on changes no setting and no component, though the operator dies halfway.")
	s.Stop(harness.HCO)
	conversion := box.Conversion()
	box.ApplyCRD(baseWithV1)
	conversion.Cut(true)
	s.Start(harness.HCO, harness.Args("--leader-elect=false", "--failure-grace=1s"))
	s.waitUnready("conversion webhook")
	mark := s.Mark()
	conversion.Cut(false)
	s.Poll("the rewrite", func() bool {
		return slices.ContainsFunc(s.WritesSince(mark), func(e harness.Entry) bool { return e.Resource == "hyperconvergeds" && e.Code == 200 })
	})
	box.Kill(harness.HCO)
	s.waitStoredVersions("v1beta1", "v1")
	s.Start(harness.HCO)
	s.waitStoredVersions("v1")
	after := the.HyperConverged()
	s.Get(after)
	after.Spec.ApplicationAwareConfig, after.Spec.LiveMigrationConfig.AllowWorkloadDisruption = nil, nil // v1 has defaults for them.
	assert.Equal(t, before.Spec, after.Spec)
	assert.Equal(t, before.Generation, after.Generation)
	s.AssertUntouched(kubeVirt)

	t.Log("An applier of v1beta1 still takes away what it no longer names, and the installer fights nobody.")
	require.NoError(t, s.applyAs("git", "v1beta1", `{featureGates: {videoConfig: false, alignCPUs: true}, `+onlyInV1beta1+`}`))
	s.waitKubeVirtGates(map[string]bool{"AlignCPUs": true, "ObjectGraph": false, "VideoConfig": false})
	s.Settle()
	crd, mark := s.waitStoredVersions("v1"), s.Mark()
	box.ApplyCRD(baseWithV1)
	s.AssertQuietSince(mark, the.HyperConverged())
	assert.Equal(t, crd.Generation, s.waitStoredVersions("v1").Generation)

	t.Log("Owners hold across the versions, and what only v1 has takes effect.")
	s.Eventually(func(t *assert.CollectT) {
		assert.ErrorContains(t, s.applyAs("admin", "v1", `{storage: {scratchSpaceStorageClass: theirs}}`), `conflict with "git"`)
	})
	require.NoError(t, s.applyAs("admin", "v1", `{storage: {vmStateStorageClass: state}, observability: {allowedAlerts: [none]}}`))
	s.shell(kubectlHCO + `patch hco ` + hcov1.Name + ` --type=json -p '[{"op": "add", "path": "/spec/featureGates/-", "value": {"name": "template"}}]'`)
	gates := map[string]bool{"Template": true, "AlignCPUs": true, "VideoConfig": false}
	s.waitKubeVirtGates(gates)
	diff := s.Plugin(hyperConvergedIn("v1beta1", `{featureGates: {alignCPUs: false}}`), "diff", "-f", "-").Stdout
	assert.Regexp(t, `(?m)^- +- AlignCPUs`, diff)
	assert.NotRegexp(t, `(?m)^- +- Template`, diff)

	t.Log("The operator goes on when the API server cannot reach it to convert.")
	conversion.Cut(true)
	s.Restart(harness.HCO)
	s.Delete(kubeVirt)
	s.waitKubeVirtGates(gates)
	s.shell(kubectlHCO + "wait hco/" + hcov1.Name + " --for=condition=ConversionReady=False --timeout=1m")
	conversion.Cut(false)
	s.waitUntil(func(t assert.TestingT, hc *hcov1.HyperConverged) {
		assert.Nil(t, meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionConversionReady))
	})
	s.Eventually(func(t *assert.CollectT) {
		assert.NoError(t, s.applyAs("admin", "v1", `{storage: {vmStateStorageClass: state}, observability: {allowedAlerts: [none]}}`))
	})

	t.Log("Turning it off, as the manual says, loses nothing.")
	s.Settle()
	s.Get(before)
	s.Get(kubeVirt)
	box.ApplyCRD(baseWithV1) // It also brings the harness's record up to date, which cannot be read later.
	s.shell(documentedCommands(t, "Turn it off"))
	box.ApplyCRD("hco/config")
	s.Restart(harness.HCO, harness.Args("--conversion-port=0"))
	s.AssertQuiet(the.HyperConverged())
	s.Get(after)
	assert.Equal(t, before.Spec, after.Spec)
	assert.Contains(t, after.Annotations[hcov1.AnnotationV1OnlyFields], `"allowedAlerts":["none"]`)
	s.AssertUntouched(kubeVirt)
	assert.ErrorContains(t, s.applyAs("git", "v1beta1", `{vmStateStorageClass: other}`), `with "admin"`)
}

func TestV1NeedsNoLiveOperator(t *testing.T) {
	harness.NeedsSandbox(t, whyV1)
	s := newStack(t, harness.Converting(), harness.Stopped(harness.HCO))
	box := s.Sandbox(whyV1)
	conversion := box.Conversion()
	box.ApplyCRD(baseWithV1)
	s.Start(harness.HCO, harness.Args("--failure-grace=1s"))
	s.waitStoredVersions("v1")

	t.Log("The webhook and the status name a field as it was written.")
	s.Eventually(func(t *assert.CollectT) {
		for version, spec := range map[string]string{"v1beta1": `{kubeSecondaryDNSNameServerIP: x}`, "v1": `{networking: {kubeSecondaryDNSNameServerIP: x}}`} {
			err := s.Client.Create(s.t.Context(), s.Decode(hyperConvergedIn(version, spec))[0], client.DryRunAll)
			assert.ErrorContains(t, err, map[string]string{"v1beta1": "spec.", "v1": "spec.networking."}[version]+"kubeSecondaryDNSNameServerIP")
		}
	})
	require.NoError(t, s.applyAs("git", "v1", `{featureGates: [{name: banana}], networking: {kubeSecondaryDNSNameServerIP: 192.0.2.1}}`))
	s.waitHealthy()
	s.waitUntil(is("SpecWarnings", yes, `"banana" is unknown`, "spec.networking.kubeSecondaryDNSNameServerIP has no effect"))
	assert.Equal(t, 0, s.Plugin(hyperConvergedIn("v1", `{}`), "diff", "-f", "-").Status)

	t.Log("An applier of v1 takes away what it no longer names.")
	require.NoError(t, s.applyAs("git", "v1", `{}`))
	assert.Empty(t, s.shell(kubectlHCO+"get hco "+hcov1.Name+" -o jsonpath='{.spec.featureGates}'"))

	t.Log("The stanza is put right, unless it is the user's.")
	crd := s.waitStoredVersions("v1")
	want := crd.Spec.Conversion.DeepCopy()
	s.Patch(crd, `{spec: {conversion: {webhook: {clientConfig: {caBundle: null, service: {name: other, path: /other}}}}}}`)
	restored := func(t *assert.CollectT, crd *apiextensionsv1.CustomResourceDefinition) {
		assert.Equal(t, want, crd.Spec.Conversion)
	}
	harness.WaitFor(s.Cluster, crd, restored)
	s.Settle()
	s.Patch(crd, `{spec: {conversion: {webhook: {clientConfig: {caBundle: null, service: null, url: "https://127.0.0.1:1/convert"}}}}}`)
	s.AssertUntouched(crd)
	s.Patch(crd, `{spec: {conversion: {webhook: {clientConfig: {url: null, service: {namespace: a, name: b}}}}}}`)
	want.Webhook.ClientConfig.CABundle = harness.WaitFor(s.Cluster, crd, func(t *assert.CollectT, crd *apiextensionsv1.CustomResourceDefinition) {
		assert.NotEmpty(t, crd.Spec.Conversion.Webhook.ClientConfig.CABundle)
	}).Spec.Conversion.Webhook.ClientConfig.CABundle
	harness.WaitFor(s.Cluster, crd, restored)

	t.Log("A replica converts that has no admission webhooks, is not the leader, is not ready, and has OLM's certificate.")
	olms, _, err := certs.Policy{Hosts: []string{"hco-operator-service." + harness.OperatorNamespace + ".svc"}, Lifetime: time.Hour}.Rotate(nil, time.Now())
	require.NoError(t, err)
	certDir := t.TempDir()
	for _, name := range []string{certs.Certificate, certs.Key} {
		require.NoError(t, os.WriteFile(filepath.Join(certDir, name), olms[name], 0o600))
	}
	s.Stop(harness.SSP)
	s.Restart(harness.HCO, harness.Args("--component-deadline=1s", "--webhook-port=0", "--webhook-cert-dir="+certDir))
	s.Delete(the.CRD("ssps.ssp.kubevirt.io"))
	conversion.NextPort()
	standby := box.AddReplica(harness.HCO)
	conversion.Cut(false)
	s.Eventually(func(t *assert.CollectT) {
		assert.ErrorContains(t, standby.Ready(s.t.Context()), "SSP")
		assert.NoError(t, s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(the.HyperConverged()), the.HyperConverged()))
	})

	t.Log("With every operator dead, kubectl works, and so do a namespace's deletion and an uninstall.")
	tenant := s.Namespace()
	stray := the.HyperConverged()
	stray.Namespace = tenant
	s.Create(stray)
	s.Stop(harness.HCO)
	s.Stop(harness.CDI)
	require.Error(t, s.Client.Get(t.Context(), client.ObjectKeyFromObject(stray), stray))
	s.shell(`EDITOR="sed -i s/Ratio:.10/Ratio:\ 7/" ` + "kubectl -n " + tenant + " edit hco " + hcov1.Name)
	assert.Equal(t, "7", s.shell("kubectl -n "+tenant+" get hco -o jsonpath='{..vmiCPUAllocationRatio}' --show-managed-fields=false"))
	s.Delete(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant}})
	s.WaitGone(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant}})
	assert.Equal(t, 1, s.Plugin("", "status").Status)
	s.shell(kubectlHCO + "delete hco " + hcov1.Name + " --wait=false")
	out := s.Plugin("", "uninstall", "--yes", "--remove-workloads")
	require.Zero(t, out.Status, out.Stdout+out.Stderr)
	gone := s.Decode(hyperConvergedIn(v1.GroupVersion.Version, `{}`))[0]
	assert.True(t, apierrors.IsNotFound(s.Client.Get(t.Context(), client.ObjectKeyFromObject(gone), gone)))
	s.Start(harness.HCO) // The harness reads its record in v1beta1.
}
