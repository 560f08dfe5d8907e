package stack

import (
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const foreignFinalizer = "example.com/hold"

func named(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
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
		require.NoError(s.t, retry.RetryOnConflict(wait.Backoff{Steps: 100, Duration: 50 * time.Millisecond}, func() error {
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

// rule matches requests in an admission policy or webhook.
func rule(group, resource, operations string) string {
	return fmt.Sprintf(`{apiGroups: [%q], apiVersions: ["*"], resources: [%s], operations: [%s]}`, group, resource, operations)
}
