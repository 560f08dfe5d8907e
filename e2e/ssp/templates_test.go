package ssp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const (
	arm64Templates  = 35
	deprecatedLabel = "template.kubevirt.io/deprecated"
)

func TestCommonTemplates(t *testing.T) {
	c := newCluster(t)
	home := c.Namespace()
	ssp := newSSP()
	ssp.Spec.CommonTemplates.Namespace, ssp.Spec.Cluster.ControlPlaneArchitectures = home, []string{"arm64"}
	silent := harness.Template.CRD()
	silent.Spec.Versions[0].Served = false
	c.Create(silent, ssp)
	waitReason(c, ssp, sspv1.ConditionOperandsOff, "NotApplicable", silent.Name+" does not answer")

	t.Log("A kind that has never answered is missed when it goes.")
	c.Settle()
	c.Delete(silent)
	waitReason(c, ssp, sspv1.ConditionOperandsOff, "NotApplicable", silent.Name+" is not installed")
	waitHealthy(c, ssp)

	t.Log("The templates come with their kind.")
	c.Serve(harness.Template)
	waitOurTemplates(t, c, map[string]int{home: arm64Templates})

	t.Log("An edit is reverted, although the template had been found in order.")
	waitHealthy(c, ssp)
	c.Settle()
	fedora := harness.Template.Object(home, "fedora-server-small-arm64")
	c.Get(fedora)
	edited := fedora.DeepCopy()
	waitReverted := func() {
		harness.WaitFor(c, edited, func(t *assert.CollectT, edited *unstructured.Unstructured) {
			for _, field := range []string{"labels", "objects", "parameters"} {
				assert.Equal(t, fedora.Object[field], edited.Object[field])
			}
		})
	}
	c.Patch(edited, `parameters: []`)
	waitReverted()

	t.Log("Edits and additions are named during a pause, and reverted after it.")
	c.Patch(ssp, `metadata: {annotations: {kubevirt.io/operator.paused: "true"}}`)
	harness.WaitFor(c, ssp, func(t *assert.CollectT, ssp *sspv1.SSP) { assert.True(t, ssp.Status.Paused) })
	edited.Object["labels"] = map[string]any{"added": "true"}
	edited.Object["objects"].([]any)[0].(map[string]any)["added"] = true
	edited.Object["parameters"].([]any)[0].(map[string]any)["value"] = "added"
	require.NoError(t, c.Client.Update(t.Context(), edited))
	waitReason(c, ssp, conditions.Progressing, "Paused", fedora.GetName()+" differs in objects, parameters, labels")
	c.Patch(ssp, `metadata: {annotations: {kubevirt.io/operator.paused: null}}`)
	waitReverted()

	t.Log("An older bundle's template is deprecated. A newer one's, and a user's own, are left alone.")
	older, newer, own := vmTemplate(home, "older", "base", "v0.9.0"), vmTemplate(home, "newer", "base", "v0.100.0"), vmTemplate(home, "own", "vm", "v0.9.0")
	c.Create(newer, own, older)
	c.Patch(newer, `metadata: {labels: {app.kubernetes.io/managed-by: ssp-operator}}`)
	c.Restart(harness.SSP) // As an upgrade does.
	harness.WaitFor(c, older, func(t *assert.CollectT, older *unstructured.Unstructured) {
		assert.Equal(t, "true", older.GetLabels()[deprecatedLabel])
		assert.Equal(t, "true", older.GetAnnotations()[deprecatedLabel])
		assert.NotContains(t, older.GetLabels(), "os.template.kubevirt.io/plan9")
		assert.Equal(t, own.Object["objects"], older.Object["objects"])
	})

	t.Log("At rest nothing is written, even after a restart, and none of our templates is asked for.")
	waitHealthy(c, ssp)
	c.Settle()
	mark := c.Mark()
	c.Restart(harness.SSP)
	c.AssertQuietSince(mark, ssp)
	assert.Empty(t, c.RequestsSince(mark).Where(func(e harness.Entry) bool { return e.Name == fedora.GetName() }))

	t.Log("A namespace that does not exist is no fault. The former one is emptied once the new one has them all.")
	next := home + "-next"
	c.Patch(ssp, fmt.Sprintf(`spec: {commonTemplates: {namespace: %s}}`, next))
	waitHealthy(c, ssp)
	c.AssertQuiet(ssp)
	waitOurTemplates(t, c, map[string]int{home: arm64Templates})
	c.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: next}})
	waitOurTemplates(t, c, map[string]int{next: arm64Templates})
	for _, obj := range []client.Object{newer, own} {
		version := obj.GetResourceVersion()
		c.Get(obj)
		assert.Equal(t, version, obj.GetResourceVersion(), obj.GetName())
	}

	t.Log("The kind goes, and returns.")
	c.Withdraw(harness.Template)
	c.AssertQuiet(ssp)
	waitHealthy(c, ssp)
	c.Serve(harness.Template)
	waitOurTemplates(t, c, map[string]int{next: arm64Templates})

	t.Log("The clean-up takes only what is ours.")
	own = vmTemplate(next, "own", "vm", "v0.9.0")
	copied := harness.Template.Object(next, fedora.GetName())
	c.Get(copied)
	copied.SetNamespace(home)
	copied.SetResourceVersion("")
	c.Create(own, copied)
	c.Delete(ssp)
	c.WaitGone(ssp)
	waitOurTemplates(t, c, map[string]int{home: 1})
	c.AssertUntouched(own, copied)

	c.Case("a VM that only names a template meets no rules", func(t *testing.T) { assertOnlyOwnRulesCount(t, c, copied) })
}

func vmTemplate(namespace, name, templateType, version string) *unstructured.Unstructured {
	obj := harness.Template.Object(namespace, name)
	obj.SetLabels(map[string]string{
		"template.kubevirt.io/type": templateType, "template.kubevirt.io/version": version, "os.template.kubevirt.io/plan9": "true",
	})
	obj.Object["objects"] = []any{map[string]any{"kind": "VirtualMachine"}}
	return obj
}

// waitOurTemplates waits until each namespace has that many of the operator's templates, and no other has any.
func waitOurTemplates(t *testing.T, c *harness.Cluster, want map[string]int) {
	t.Helper()
	ctx := t.Context()
	c.Eventually(func(t *assert.CollectT) {
		list := &metav1.PartialObjectMetadataList{}
		list.SetGroupVersionKind(harness.Template.GroupVersion().WithKind("TemplateList"))
		require.NoError(t, c.Client.List(ctx, list, client.MatchingLabels{ownerLabel: "ssp-operator"}))
		counts := map[string]int{}
		for _, obj := range list.Items {
			counts[obj.Namespace]++
		}
		assert.Equal(t, want, counts)
	})
}
