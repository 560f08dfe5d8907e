package stack

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

func TestAHandOverLosesNoSetting(t *testing.T) {
	s := newStack(t)
	namespace := s.Namespace()
	s.ServeKubeVirt(namespace, "v1.8.4")
	s.Patch(the.CRD("kubevirts.kubevirt.io"), `{spec: {versions: [{name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {
  type: object, x-kubernetes-preserve-unknown-fields: true,
  properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {serverSide: {type: string, default: filled-in}}}}}}}]}}`)
	own := s.CreateYAML(`
{apiVersion: kubevirt.io/v1, kind: KubeVirt, metadata: {name: ours, namespace: ` + namespace + `}, spec: {
  monitorAccount: collector, customizeComponents: {}, uninstallStrategy: RemoveWorkloads,
  configuration: {vmStateStorageClass: slow, developerConfiguration: {featureGates: [HostDevices, VSOCK]}}}}
---
{apiVersion: cdi.kubevirt.io/v1beta1, kind: CDI, metadata: {name: ours}, spec: {config: {uploadProxyURLOverride: "https://disks.example"}}}`)
	kubeVirt, cdi := own[0], own[1]
	s.Create(the.HyperConverged())
	s.waitDiagnosed("KubeVirt "+namespace+"/ours was made by someone else", "CDI ours was made by someone else")
	for _, command := range []string{"status", "check"} {
		assert.NotContains(t, s.Plugin("", command).Stdout, "remove")
	}

	t.Log("The hand-over waits, names what would go, and saves it.")
	for _, obj := range own {
		s.annotate(obj, ownership.AdoptAnnotation, "true")
	}
	const dropped = "drop or change configuration.developerConfiguration.featureGates[VSOCK], configuration.vmStateStorageClass, monitorAccount, uninstallStrategy; "
	s.waitDiagnosed(dropped, "drop or change config.uploadProxyURLOverride; ")
	assert.Contains(t, s.Plugin("", "check").Stdout, dropped)
	s.AssertQuiet(the.HyperConverged())
	s.AssertUntouched(kubeVirt)
	saved := s.Plugin("", "history", "-o", "json").Stdout
	assert.Contains(t, saved, `"monitorAccount": "collector"`)
	assert.Contains(t, saved, `"uploadProxyURLOverride": "https://disks.example"`)

	t.Log("Until then they are the user's, so an uninstall leaves them.")
	assert.NotContains(t, s.Plugin("", "uninstall", "--dry-run").Stdout, "delete KubeVirt")
	s.Delete(the.HyperConverged())
	s.WaitGone(the.HyperConverged())
	s.AssertKept(kubeVirt, cdi)
	s.Create(the.HyperConverged())

	t.Log("It goes on once the HyperConverged has the settings, or the user gives them up.")
	s.Patch(the.HyperConverged(), `{spec: {vmStateStorageClass: slow, uninstallStrategy: RemoveWorkloads}, metadata: {annotations: {`+hcov1.AnnotationKubeVirtPatch+`: '[
  {"op": "add", "path": "/spec/monitorAccount", "value": "collector"},
  {"op": "add", "path": "/spec/configuration/developerConfiguration/featureGates/-", "value": "VSOCK"}]'}}}`)
	s.annotate(cdi, ownership.DropSettingsAnnotation, "true")
	for _, obj := range own {
		harness.WaitFor(s.Cluster, obj, func(t *assert.CollectT, obj *unstructured.Unstructured) {
			assert.Contains(t, obj.GetLabels(), ownership.OwnerLabel)
		})
	}
	assert.Subset(t, kubeVirt.Object["spec"], map[string]any{"monitorAccount": "collector", "uninstallStrategy": "BlockUninstallIfWorkloadsExist"})
	s.Replay(kubeVirt, harness.KubeVirtReady, "v1.8.4")
	s.waitHealthy()

	t.Log("A HyperConverged that finds abandoned components saves their specs before it changes them.")
	s.annotate(the.HyperConverged(), hcov1.AnnotationAbandonUninstall, "true")
	s.Delete(the.HyperConverged())
	s.WaitGone(the.HyperConverged())
	s.Patch(kubeVirt, `{spec: {monitorAccount: set-meanwhile}}`)
	s.Create(the.HyperConverged())
	harness.WaitFor(s.Cluster, kubeVirt, func(t *assert.CollectT, obj *unstructured.Unstructured) {
		assert.NotContains(t, obj.Object["spec"], "monitorAccount")
	})
	assert.Contains(t, s.Plugin("", "history", "-o", "json").Stdout, "set-meanwhile")
}

// A slow webhook holds the deletion at the point where the API server has found no finalizer, until hco-operator has made the components.
func TestADeletionThatOverlooksTheFinalizerStillUninstalls(t *testing.T) {
	s := newStack(t, harness.Stopped(harness.HCO))
	s.Create(the.HyperConverged())
	var holds atomic.Bool
	arrived, deployed := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(arrived) })
	s.Sandbox("it serves a webhook").Webhook(rule("hco.kubevirt.io", "hyperconvergeds", "DELETE"), func(ctx context.Context) metav1.Status {
		if !holds.Load() {
			return metav1.Status{Message: "not yet"}
		}
		announce()
		select {
		case <-deployed:
		case <-ctx.Done():
		}
		return metav1.Status{Status: metav1.StatusSuccess}
	}, func() error { return s.Client.Delete(s.Context(), the.HyperConverged(), client.DryRunAll) })
	hook := &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "loopback"}}
	s.Get(hook)
	hook.Webhooks[0].Name, hook.Webhooks[0].TimeoutSeconds = "patient.example.com", new(int32(30))
	require.NoError(t, s.Client.Update(s.Context(), hook))
	s.Eventually(func(t *assert.CollectT) {
		assert.ErrorContains(t, s.Client.Delete(s.Context(), the.HyperConverged(), client.DryRunAll), "patient.example.com")
	})

	holds.Store(true)
	deleted := make(chan error, 1)
	go func() { deleted <- s.Client.Delete(s.Context(), the.HyperConverged()) }()
	<-arrived
	s.Start(harness.HCO)
	s.WaitExists(the.CDI(), the.SSP())
	close(deployed)
	require.NoError(t, <-deleted)
	s.WaitGone(the.HyperConverged(), the.CDI(), the.SSP())
	s.AssertNothingLeft()
}
