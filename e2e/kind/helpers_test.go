package kind

import (
	"context"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func install(k harness.Kind) *hcov1.HyperConverged {
	k.Create(the.HyperConverged())
	return waitHealthy(k)
}

func uninstall(k harness.Kind) {
	k.Delete(the.HyperConverged())
	k.AssertNothingLeft()
}

func waitHealthy(k harness.Kind) *hcov1.HyperConverged {
	return harness.WaitFor(k.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		for conditionType, want := range map[string]metav1.ConditionStatus{
			hcov1.ConditionAvailable:         metav1.ConditionTrue,
			hcov1.ConditionReconcileComplete: metav1.ConditionTrue,
			hcov1.ConditionProgressing:       metav1.ConditionFalse,
			hcov1.ConditionDegraded:          metav1.ConditionFalse,
		} {
			assert.True(t, meta.IsStatusConditionPresentAndEqual(hc.Status.Conditions, conditionType, want),
				"%s is not %s: %+v", conditionType, want, meta.FindStatusCondition(hc.Status.Conditions, conditionType))
		}
	})
}

// waitUnavailable waits until the HyperConverged names the cause.
func waitUnavailable(k harness.Kind, cause string) {
	harness.WaitFor(k.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		available := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionAvailable)
		if assert.NotNil(t, available) {
			assert.Equal(t, metav1.ConditionFalse, available.Status)
			assert.Contains(t, available.Reason+": "+available.Message, cause)
		}
	})
}

// waitDeployment waits for the Available condition of a Deployment, by which OLM judges an install.
func waitDeployment(k harness.Kind, op harness.Operator, available corev1.ConditionStatus) {
	harness.WaitFor(k.Cluster, harness.Deployment(op), func(t *assert.CollectT, d *appsv1.Deployment) {
		statuses := map[appsv1.DeploymentConditionType]corev1.ConditionStatus{}
		for _, condition := range d.Status.Conditions {
			statuses[condition.Type] = condition.Status
		}
		assert.Equal(t, d.Generation, d.Status.ObservedGeneration)
		assert.Equal(t, available, statuses[appsv1.DeploymentAvailable], "%+v", d.Status)
	})
}

// waitWebhookAnswers waits for a refusal that only HCO's webhook can give. It needs there to be no HyperConverged.
func waitWebhookAnswers(ctx context.Context, k harness.Kind) {
	bad := k.Decode(`
apiVersion: hco.kubevirt.io/v1beta1
kind: HyperConverged
metadata: {name: kubevirt-hyperconverged, namespace: kubevirt-hyperconverged}
spec:
  dataImportCronTemplates:
    - metadata: {name: a}
      spec: {schedule: often, managedDataSource: a, template: {spec: {source: {registry: {url: "docker://mirror.example/a"}}, storage: {}}}}`)[0]
	k.Eventually(func(t *assert.CollectT) {
		assert.ErrorContains(t, k.Client.Create(ctx, bad.DeepCopy(), client.DryRunAll), "spec.dataImportCronTemplates[0].spec.schedule")
	})
}

// uids tells whether objects have been replaced between two calls.
func uids(k harness.Kind, objects ...client.Object) map[string]types.UID {
	k.WaitExists(objects...)
	found := map[string]types.UID{}
	for _, obj := range objects {
		found[obj.GetName()] = obj.GetUID()
	}
	return found
}
