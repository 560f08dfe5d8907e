package stack

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const foreignFinalizer = "example.com/hold"

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func hyperConverged() *hcov1.HyperConverged {
	return &hcov1.HyperConverged{ObjectMeta: named(harness.OperatorNamespace, hcov1.Name)}
}

func ssp() *sspv1.SSP { return &sspv1.SSP{ObjectMeta: named(harness.OperatorNamespace, hcov1.SSPName)} }

func cdi() *cdiv1.CDI { return &cdiv1.CDI{ObjectMeta: named("", hcov1.CDIName)} }

func goldenNamespace() *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: named("", sspv1.GoldenImagesNamespace)}
}

func dataSource(name string) *cdiv1.DataSource {
	return &cdiv1.DataSource{ObjectMeta: named(sspv1.GoldenImagesNamespace, name)}
}

func cron(name string) *cdiv1.DataImportCron {
	return &cdiv1.DataImportCron{ObjectMeta: named(sspv1.GoldenImagesNamespace, name)}
}

func crd(name string) *apiextensionsv1.CustomResourceDefinition {
	return &apiextensionsv1.CustomResourceDefinition{ObjectMeta: named("", name)}
}

func cdiCRDs() []client.Object {
	return []client.Object{crd(cdiv1.DataVolumeCRDName), crd(cdiv1.DataSourceCRDName), crd(cdiv1.DataImportCronCRDName)}
}

// usersVolume creates a DataVolume in a namespace of its own, and returns it with its PVC.
func (s stack) usersVolume() (client.Object, *corev1.PersistentVolumeClaim) {
	s.t.Helper()
	namespace := s.Namespace()
	volume := s.CreateYAML(`
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata: {name: precious, namespace: ` + namespace + `}
spec:
  source: {blank: {}}
  pvc: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}`)[0]
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: named(namespace, volume.GetName())}
	s.WaitExists(claim)
	return volume, claim
}

// usersGoldenData creates a PVC and a Secret in the golden-image namespace.
func (s stack) usersGoldenData() []client.Object {
	s.t.Helper()
	created := s.CreateYAML(`
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: my-image, namespace: kubevirt-os-images}
spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Secret
metadata: {name: my-pull-secret, namespace: kubevirt-os-images}`)
	return []client.Object{created[0], created[1]}
}

// hold puts someone else's finalizer on an object, and returns the function that takes it off.
func (s stack) hold(obj client.Object) (release func()) {
	s.t.Helper()
	change := func(edit func([]string) []string) {
		s.t.Helper()
		require.NoError(s.t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
			s.Get(obj)
			before := obj.DeepCopyObject().(client.Object)
			obj.SetFinalizers(edit(obj.GetFinalizers()))
			return s.Client.Patch(s.t.Context(), obj, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
		}))
	}
	change(func(list []string) []string { return append(list, foreignFinalizer) })
	return func() {
		s.t.Helper()
		change(func(list []string) []string {
			return slices.DeleteFunc(list, func(f string) bool { return f == foreignFinalizer })
		})
	}
}

// refuse makes the API server deny requests for which a CEL expression holds, and waits until a probe,
// which should be a dry run, is denied. It returns the function that lifts the refusal.
func (s stack) refuse(rule, when, message string, probe func() error) (lift func()) {
	s.t.Helper()
	created := s.CreateYAML(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: refusal}
spec:
  matchConstraints: {resourceRules: [%s]}
  validations: [{expression: %q, message: %q}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: refusal}
spec: {policyName: refusal, validationActions: [Deny]}`, rule, "!("+when+")", message))
	s.Eventually(func(t *assert.CollectT) { assert.ErrorContains(t, probe(), message) })
	return func() {
		s.t.Helper()
		s.Delete(created[1])
		s.Delete(created[0])
	}
}

// brokenWebhook registers a webhook that fails closed with a certificate error, and waits until the probe meets it.
func (s stack) brokenWebhook(rule string, probe func() error) client.Object {
	s.t.Helper()
	webhook := s.CreateYAML(fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: broken}
webhooks:
  - name: broken.example.com
    clientConfig: {url: %q}
    rules: [%s]
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]`, s.UntrustedURL(), rule))[0]
	s.Eventually(func(t *assert.CollectT) { assert.ErrorContains(t, probe(), "broken.example.com") })
	return webhook
}

// rule matches requests in an admission policy or webhook.
func rule(group, resource, operations string) string {
	return fmt.Sprintf(`{apiGroups: [%q], apiVersions: ["*"], resources: [%s], operations: [%s]}`, group, resource, operations)
}
