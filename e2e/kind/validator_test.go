package kind

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func TestKindValidatorPodsJudgeMachines(t *testing.T) {
	k := harness.NewKind(t, "only a kubelet runs the validator's pods")
	k.Serve(harness.VirtualMachine, harness.Template)
	namespace := k.Namespace()
	hc := the.HyperConverged()
	hc.Spec.CommonTemplatesNamespace = namespace
	k.Create(hc)
	waitHealthy(k)

	template := harness.Template.Object(namespace, "fedora-server-small")
	k.WaitExists(template)
	inside := unstructured.Unstructured{Object: template.Object["objects"].([]any)[0].(map[string]any)}
	// Like a machine made from the template, it carries the rules of the one inside.
	machine := func(memory string) *unstructured.Unstructured {
		vm := k.Decode(`
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata:
  name: machine
  namespace: ` + namespace + `
  labels: {vm.kubevirt.io/template: ` + template.GetName() + `, vm.kubevirt.io/template.namespace: ` + namespace + `}
spec: {template: {spec: {domain: {memory: {guest: ` + memory + `}}}}}`)[0]
		vm.SetAnnotations(inside.GetAnnotations())
		return vm
	}
	k.Eventually(func(c *assert.CollectT) {
		err := k.Client.Create(t.Context(), machine("64Mi"), client.DryRunAll)
		assert.ErrorContains(c, err, "spec.template.spec.domain.memory.guest")
		assert.ErrorContains(c, err, "64Mi")
	})
	require.NoError(t, k.Client.Create(t.Context(), machine("4Gi"), client.DryRunAll))

	t.Log("a template that holds the rules of a machine is in use")
	k.Patch(template, fmt.Sprintf(`{metadata: {annotations: {validations: %q}}}`, inside.GetAnnotations()["vm.kubevirt.io/validations"]))
	good := machine("4Gi")
	good.SetAnnotations(nil)
	k.Create(good)
	assert.ErrorContains(t, k.Client.Delete(t.Context(), template), namespace+"/machine")
	k.AssertQuiet(the.SSP())

	t.Log("a template in use does not block SSP's own clean-up")
	k.Patch(hc, `{spec: {commonTemplatesNamespace: `+k.Namespace()+`}}`)
	k.WaitGone(template)
	k.Delete(good)
	uninstall(k)
}
