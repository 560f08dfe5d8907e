package ssp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// machineOperands are the objects that SSP deploys where VirtualMachines are served.
type machineOperands struct {
	deployment *appsv1.Deployment
	budget     *policyv1.PodDisruptionBudget
	webhooks   *admissionv1.ValidatingWebhookConfiguration
	protection *admissionv1.ValidatingAdmissionPolicyBinding
}

func newMachineOperands() machineOperands {
	validator := metav1.ObjectMeta{Namespace: harness.OperatorNamespace, Name: "virt-template-validator"}
	return machineOperands{
		deployment: &appsv1.Deployment{ObjectMeta: validator},
		budget:     &policyv1.PodDisruptionBudget{ObjectMeta: validator},
		webhooks:   &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: validator.Name}},
		protection: &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: "kubevirt-vm-deletion-protection"}},
	}
}

// reportRollout does the part of the Deployment controller.
func (m machineOperands) reportRollout(c *harness.Cluster, available int, deploymentConditions string) {
	c.WaitExists(m.deployment)
	c.PatchStatus(m.deployment, fmt.Sprintf(
		`{status: {observedGeneration: %d, replicas: %d, updatedReplicas: %[2]d, readyReplicas: %[3]d, availableReplicas: %[3]d, conditions: [%s]}}`,
		m.deployment.Generation, *m.deployment.Spec.Replicas, available, deploymentConditions))
}

func TestTheOperandsForMachinesComeAndGo(t *testing.T) {
	harness.NeedsSandbox(t, "it plays the Deployment controller, and needs a validator that is dead")
	c, m := newCluster(t), newMachineOperands()
	ssp := deploy(c)
	waitOff := func() {
		waitReason(c, ssp, sspv1.ConditionOperandsOff, "NotApplicable",
			"template-validator: virtualmachines.kubevirt.io is not installed", "vm-delete-protection: virtualmachines.kubevirt.io")
	}
	waitOff()

	t.Log("The webhook is registered only once a replica is ready.")
	c.Patch(ssp, `{spec: {templateValidator: {placement: {nodeSelector: {pool: infra}}}}}`)
	c.Serve(harness.VirtualMachine)
	waitReason(c, ssp, conditions.Available, "Waiting", "virt-template-validator has no available replica")
	c.WaitExists(m.deployment, m.budget, m.protection)
	assert.EqualValues(t, 2, *m.deployment.Spec.Replicas)
	assert.Equal(t, "infra", m.deployment.Spec.Template.Spec.NodeSelector["pool"])
	c.Settle()
	c.WaitGone(m.webhooks)

	t.Log("A failed rollout degrades with its own reason, and clears by itself.")
	m.reportRollout(c, 0, `{type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: too slow}`)
	waitReason(c, ssp, conditions.Degraded, "ProgressDeadlineExceeded", "Deployment kubevirt-hyperconverged/virt-template-validator", "too slow")
	m.reportRollout(c, 2, "")
	waitHealthy(c, ssp)

	t.Log("A pause hides neither an outage nor its end.")
	c.WaitExists(m.webhooks)
	c.Patch(ssp, `{metadata: {annotations: {`+sspv1.AnnotationPaused+`: "true"}}}`)
	m.reportRollout(c, 0, "")
	waitReason(c, ssp, conditions.Available, "Waiting", "has no available replica")
	m.reportRollout(c, 2, "")
	waitHealthy(c, ssp)
	c.Patch(ssp, `{metadata: {annotations: {`+sspv1.AnnotationPaused+`: null}}}`)

	t.Log("OpenShift's injector would overwrite our CA, so upstream's request for that goes.")
	c.WaitExists(m.webhooks)
	c.Patch(m.webhooks, `{metadata: {annotations: {service.beta.openshift.io/inject-cabundle: "true"}}}`)
	harness.WaitFor(c, c.Unstructured(m.webhooks), func(t *assert.CollectT, webhooks *unstructured.Unstructured) {
		assert.NotContains(t, webhooks.GetAnnotations(), "service.beta.openshift.io/inject-cabundle")
	})

	t.Log("Defaults, and a cloud's additions, cause no write at rest or after a restart.")
	c.Settle()
	c.Get(m.webhooks)
	m.webhooks.Webhooks[0].NamespaceSelector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "control-plane", Operator: "DoesNotExist"}}
	mark := c.Mark()
	require.NoError(t, c.Client.Update(t.Context(), m.webhooks))
	c.Restart(harness.SSP)
	c.AssertQuietSince(mark, ssp)

	t.Log("A dead validator refuses only machines with rules, and blocks no deletion.")
	machine := func(name, metadata string) client.Object {
		return c.Decode(`{apiVersion: kubevirt.io/v1, kind: VirtualMachine, metadata: {namespace: default, name: ` + name + `, ` + metadata + `}}`)[0]
	}
	assert.ErrorContains(t, c.Client.Create(t.Context(), machine("a", `labels: {vm.kubevirt.io/template: a}`)), "virtualmachine-admission")
	c.Create(machine("plain", ""), machine("skipped", `annotations: {vm.kubevirt.io/template: a, vm.kubevirt.io/skip-validations: ""}`))

	c.Patch(ssp, `{spec: {templateValidator: {replicas: 0}}}`)
	waitReason(c, ssp, sspv1.ConditionOperandsOff, "NotApplicable", "replicas is 0")
	c.WaitGone(m.deployment, m.budget, m.webhooks)
	deletions := c.WritesSince(mark).By(harness.SSP).Where(func(e harness.Entry) bool { return e.Verb == "delete" })
	assert.Equal(t, "validatingwebhookconfigurations", deletions[0].Resource, "the webhook goes first")
	guarded := machine("guarded", `finalizers: [example.com/hold], labels: {vm.kubevirt.io/template: a, kubevirt.io/vm-delete-protection: "True"}`)
	c.Eventually(func(c2 *assert.CollectT) { assert.NoError(c2, c.Client.Create(t.Context(), guarded)) })
	c.Patch(ssp, `{spec: {templateValidator: {replicas: 1}}}`)
	m.reportRollout(c, 1, "")
	waitHealthy(c, ssp)
	c.WaitGone(m.budget)
	c.Eventually(func(c2 *assert.CollectT) {
		edit := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"template": {}}}`))
		assert.ErrorContains(c2, c.Client.Patch(t.Context(), guarded, edit, client.DryRunAll), "virtualmachine-admission")
		assert.ErrorContains(c2, c.Client.Delete(t.Context(), guarded, client.DryRunAll), "is protected")
	})
	c.Patch(guarded, `{metadata: {labels: {kubevirt.io/vm-delete-protection: null}}}`)
	c.Delete(guarded)
	c.Patch(guarded, `{metadata: {finalizers: null}}`)
	c.WaitGone(guarded)

	t.Log("Without CDI the validator goes, and the protection stays.")
	c.Get(m.protection)
	c.Stop(harness.CDI)
	c.Delete(&apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: cdiv1.DataSourceCRDName}})
	waitReason(c, ssp, conditions.Available, "CRDsMissing")
	c.WaitGone(m.webhooks, m.deployment)
	c.AssertUntouched(m.protection)
	c.Start(harness.CDI)
	m.reportRollout(c, 1, "")
	waitHealthy(c, ssp)

	t.Log("Both go with their kind.")
	c.Withdraw(harness.VirtualMachine)
	waitOff()
	c.WaitGone(m.webhooks, m.deployment, m.protection)
	waitHealthy(c, ssp)
	c.AssertQuiet(ssp)

	t.Log("An aggregated API that does not answer holds back nothing else.")
	aggregated := c.CreateYAML(`
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.template.openshift.io}
spec: {group: template.openshift.io, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: default, name: none}}`)[0]
	c.Restart(harness.SSP)
	waitReason(c, ssp, sspv1.ConditionOperandsOff, "NotApplicable", "templates.template.openshift.io does not answer")
	waitHealthy(c, ssp)
	c.Delete(aggregated)

	t.Log("Both go with the SSP resource.")
	c.Serve(harness.VirtualMachine)
	m.reportRollout(c, 1, "")
	c.WaitExists(m.webhooks, m.protection)
	c.Delete(ssp)
	c.WaitGone(ssp)
	var secrets corev1.SecretList
	c.List(&secrets, client.HasLabels{ownerLabel})
	assert.Empty(t, secrets.Items)
	c.Delete(&cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: "cdi"}})
	c.AssertNothingLeft()
}
