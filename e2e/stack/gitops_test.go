package stack

import (
	"os"
	"path/filepath"
	"testing"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// waitKstatus waits until the library of Helm and Flux gives the HyperConverged a status, with the fragment in its message.
func (s stack) waitKstatus(want kstatus.Status, fragment string) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, s.Unstructured(the.HyperConverged()), func(t *assert.CollectT, hc *unstructured.Unstructured) {
		result, err := kstatus.Compute(hc)
		require.NoError(t, err)
		assert.Equal(t, want, result.Status)
		assert.Contains(t, result.Message, fragment)
	})
}

// helmHook runs a hook of the chart to a good end, with the given value of "hyperconverged".
func (s stack) helmHook(action, values string) (log string) {
	s.t.Helper()
	file := filepath.Join(s.t.TempDir(), "hyperconverged.json")
	require.NoError(s.t, os.WriteFile(file, []byte(values), 0o600))
	out := s.Sandbox("it runs a hook as a local process").Shell("../../bin/hco-operator helm-hook --timeout=1m " + action + " " + file)
	require.Zero(s.t, out.Status, out.Stderr)
	return out.Stdout
}

func (s stack) scratchClass() string {
	s.t.Helper()
	hc := the.HyperConverged()
	s.Get(hc)
	return hc.Spec.ScratchSpaceStorageClass
}

// aBadSpecIsMended needs a cluster without webhooks, which would refuse that spec.
func aBadSpecIsMended(t *testing.T, s stack) {
	unreported := s.Unstructured(the.HyperConverged())
	unreported.SetNamespace("default")
	require.NoError(t, s.Client.Create(t.Context(), unreported, client.DryRunAll))
	result, err := kstatus.Compute(unreported)
	require.NoError(t, err)
	assert.Equal(t, kstatus.InProgressStatus, result.Status, "before the first report")

	s.helmHook("apply", `{"spec": {"scratchSpaceStorageClass": "first"}}`)
	s.waitKstatus(kstatus.CurrentStatus, "Ready")
	s.helmHook("mend", `{"spec": {"scratchSpaceStorageClass": "early"}}`)
	assert.Equal(t, "first", s.scratchClass(), "a healthy stack gets its spec only after the upgrade")

	s.applyChart("keelson-chart", `{annotations: {`+hcov1.AnnotationCDIPatch+`: nonsense}}`, `{}`, client.ForceOwnership)
	s.waitKstatus(kstatus.FailedStatus, "not a JSON patch")
	assert.Contains(t, s.helmHook("mend", `{"spec": {"ofTheNextRelease": true}}`), "will be applied after the upgrade")
	s.helmHook("mend", `{"spec": {}}`)
	s.waitKstatus(kstatus.CurrentStatus, "Ready")
}

func theChartChangesItsWriter(t *testing.T, s stack) {
	const rendered = `{annotations: {keelson.dev/gitops: "true"}}`
	s.helmHook("apply", `{"spec": {"scratchSpaceStorageClass": "shared"}}`)
	s.applyChart("helm", rendered, `{scratchSpaceStorageClass: shared}`)
	harness.WaitFor(s.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		for _, entry := range hc.ManagedFields {
			assert.NotEqual(t, "keelson-chart", entry.Manager)
		}
	})
	s.applyChart("helm", rendered, `{}`)
	assert.Empty(t, s.scratchClass(), "Helm removes what the hook wrote")

	s.applyChart("helm", rendered, `{scratchSpaceStorageClass: shared}`)
	s.helmHook("apply", `{"spec": {"scratchSpaceStorageClass": "shared"}}`)
	s.helmHook("apply", `{"spec": {}}`)
	assert.Empty(t, s.scratchClass(), "the hook removes what Helm wrote")
}

func (s stack) applyChart(manager, metadata, spec string, options ...client.ApplyOption) {
	s.t.Helper()
	hc := s.Decode(`{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, metadata: ` + metadata + `, spec: ` + spec + `}`)[0]
	hc.SetNamespace(harness.OperatorNamespace)
	hc.SetName(hcov1.Name)
	require.NoError(s.t, s.Client.Apply(s.Context(), client.ApplyConfigurationFromUnstructured(hc), append(options, client.FieldOwner(manager))...))
}

func TestTheUninstallHookNeedsAnAnswerAboutTheStack(t *testing.T) {
	harness.NeedsSandbox(t, "it runs a hook as a local process")
	s := newStack(t, harness.AllStopped())
	s.Create(the.HyperConverged())
	operator, definition := s.PeerOperator(harness.OperatorNamespace, harness.HCO.Name(), "0.2.0", map[string]string{"name": "hco"}), the.CRD(hcov1.CRDName)
	s.Get(definition)
	for i := range definition.Spec.Versions {
		definition.Spec.Versions[i].Served = false
	}
	require.NoError(t, s.Client.Update(t.Context(), definition))
	s.Poll("the kind to stop answering", func() bool { return s.Client.List(t.Context(), &hcov1.HyperConvergedList{}) != nil })

	for _, action := range []string{"uninstall", "uninstall-operators"} {
		out := s.Sandbox("it runs a hook").Shell("../../bin/hco-operator helm-hook --timeout=3s " + action + " hco-operator")
		assert.Contains(t, out.Stderr, "does not answer", action)
	}
	s.AssertKept(operator)
}
