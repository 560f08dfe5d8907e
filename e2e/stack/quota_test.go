package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func migController() *unstructured.Unstructured {
	return harness.MigController.Object(harness.OperatorNamespace, "migcontroller-kubevirt-hyperconverged")
}

func aaq() *unstructured.Unstructured { return harness.AAQ.Object("", "aaq-kubevirt-hyperconverged") }

func asUpstreamMakes(obj *unstructured.Unstructured) *unstructured.Unstructured {
	obj.SetLabels(map[string]string{"app": hcov1.Name, "app.kubernetes.io/managed-by": "hco-operator"})
	return obj
}

// diff runs the plugin on a HyperConverged with the given spec.
func (s stack) diff(spec string) harness.Output {
	s.t.Helper()
	return s.Plugin(`{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged,
  metadata: {name: `+hcov1.Name+`, namespace: `+harness.OperatorNamespace+`}, spec: `+spec+`}`, "diff", "-f", "-")
}

func TestMigControllerAndQuota(t *testing.T) {
	s := installed(t, harness.With(harness.HCO, harness.Args("--deletion-timeout=2s")))
	const on, off = `{spec: {enableApplicationAwareQuota: true}}`, `{spec: {enableApplicationAwareQuota: false}}`
	noQuota := componentIs("AAQ", "")
	turnOn := func() {
		s.Patch(the.HyperConverged(), on)
		s.reportDeployed(aaq(), "v1")
		s.waitUntil(is(available, yes), componentIs("AAQ", hcov1.ComponentHealthy))
	}

	t.Log("without their CRDs nothing is said of them, until the quota is asked for")
	s.waitUntil(noQuota, componentIs("MigController", ""))
	assert.NotRegexp(t, "AAQ|MigController", s.diff(`{}`).Stderr)
	s.edit(on)
	s.waitUntil(is(hcov1.ConditionClusterWarnings, yes, "AAQ is turned on", "aaqs.aaq.kubevirt.io"), componentIs("AAQ", hcov1.ComponentNotInstalled))
	s.edit(off)

	t.Log("marks alone do not get a quota deleted, but they do get upstream's resources adopted")
	s.Stop(harness.HCO)
	s.Serve(harness.MigController, harness.AAQ)
	theirMigController, theirQuota := asUpstreamMakes(migController()), asUpstreamMakes(aaq())
	s.Create(theirMigController, theirQuota)
	s.Start(harness.HCO)
	s.waitUntil(is(available, no, "MigController has no conditions"), noQuota)
	s.reportDeployed(migController(), "v1")
	s.waitHealthy()
	s.AssertUntouched(theirQuota)
	turnOn()
	s.waitSpec(aaq(), "kubevirt-cluster-critical", "priorityClass")
	s.AssertKept(theirMigController, theirQuota)
	s.AssertQuiet(aaq(), migController())
	assert.Contains(t, s.diff(`{enableApplicationAwareQuota: false}`).Stdout, "\n-kind: AAQ\n")

	t.Log("a deletion that hangs is shown, times out, and can be left behind")
	release := s.hold(aaq())
	s.Patch(the.HyperConverged(), off)
	s.waitUntil(is(progressing, yes, "AAQ is turned off, and is being deleted"), componentIs("AAQ", hcov1.ComponentDeleting))
	s.waitUntil(is(degraded, yes, "AAQ is turned off", "finalizers"))
	s.waitDiagnosed("AAQ is turned off", hcov1.AnnotationOnDeletionTimeout)
	s.annotate(the.HyperConverged(), hcov1.AnnotationOnDeletionTimeout, hcov1.OnDeletionTimeoutOrphan)
	s.waitHealthy()
	release()
	s.WaitGone(aaq())

	t.Log("the proof outlasts the inventory, as in a restore")
	turnOn()
	s.Stop(harness.HCO)
	s.PatchStatus(the.HyperConverged(), `{status: {relatedObjects: null}}`)
	s.Patch(the.HyperConverged(), off)
	s.Start(harness.HCO)
	s.WaitGone(aaq())
	s.waitEvent("Deleted", "turned off")

	t.Log("a CRD that goes is a fault only while the quota is on")
	turnOn()
	s.Withdraw(harness.AAQ)
	s.waitUntil(is(degraded, yes, "AAQ was installed"))
	s.edit(off)
	s.waitUntil(noQuota)

	s.Serve(harness.AAQ)
	turnOn()
	uninstall := s.Plugin("", "uninstall", "--yes")
	require.Zero(t, uninstall.Status, uninstall)
	s.WaitGone(aaq(), migController())
}
