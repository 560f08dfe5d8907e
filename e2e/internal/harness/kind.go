package harness

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/tools/sandbox"
)

// Kind is a cluster that also offers what is possible only where pods run.
type Kind struct {
	*Cluster
	backend *kindBackend
}

// NewKind is [New] for a test that needs kind. Anywhere else, why is the reason to skip the test.
func NewKind(t *testing.T, why string, options ...Option) Kind {
	t.Helper()
	if !onKind() {
		t.Skip("needs kind:", why)
	}
	c := New(t, options...)
	return Kind{Cluster: c, backend: c.backend.(*kindBackend)}
}

// Deployment returns the operator's Deployment, to read into.
func Deployment(op Operator) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: OperatorNamespace, Name: op.Name()}}
}

// Pods returns the operator's pods.
func (k Kind) Pods(op Operator) (pods []corev1.Pod) {
	k.t.Helper()
	k.must("list the pods of "+op.Name(), func(ctx context.Context) (err error) {
		pods, err = k.backend.podsOf(ctx, op)
		return err
	})
	return pods
}

// Image is the name of the operator's image that is under test, and loaded.
func (k Kind) Image(op Operator) string {
	k.t.Helper()
	return k.backend.install.image(k.t, op)
}

// Path returns the path of a file in the repository.
func (k Kind) Path(elem ...string) string {
	return filepath.Join(k.root, filepath.Join(elem...))
}

// Kill ends the operators' pods with no chance to clean up. Their successors have to wait for the
// leases to expire; see [Kind.WaitStarted].
func (k Kind) Kill(ops ...Operator) {
	k.t.Helper()
	for _, op := range ops {
		for _, pod := range k.Pods(op) {
			k.backend.pods.excuse(pod.Name)
			container := k.waitContainer(&pod)
			k.must("kill "+pod.Name, func(ctx context.Context) error { return k.backend.cluster.KillContainer(ctx, container) })
			k.Delete(&pod)
		}
	}
}

// waitContainer returns the ID of the pod's container, which may run for a while before the status says so.
func (k Kind) waitContainer(pod *corev1.Pod) string {
	k.t.Helper()
	WaitFor(k.Cluster, pod, func(t *assert.CollectT, pod *corev1.Pod) { assert.Equal(t, corev1.PodRunning, pod.Status.Phase) })
	return pod.Status.ContainerStatuses[0].ContainerID
}

// WaitStarted waits until each operator's Deployment has rolled out, and its one pod is the leader.
func (k Kind) WaitStarted(ops ...Operator) {
	k.t.Helper()
	for _, op := range ops {
		k.backend.waitStarted(op)
	}
}

// ApplyNextRelease applies the install.yaml of [NextVersion] with kubectl, and waits for nothing.
func (k Kind) ApplyNextRelease() {
	k.t.Helper()
	k.must("apply the next release", func(ctx context.Context) error {
		return k.backend.cluster.Apply(ctx, kindenv.Next.Manifest(k.root))
	})
}

// RemoveInstall deletes what install.yaml made, for a test of another way to install. The namespace
// stays, and so do the CRDs, through which the harness judges HCO's honesty.
func (k Kind) RemoveInstall() {
	k.t.Helper()
	k.backend.remove(sandbox.Operators())
	for _, obj := range k.backend.install {
		if obj.GetKind() != namespaceKind && obj.GetKind() != crdKind {
			k.deleteIfExists(obj.DeepCopy())
		}
	}
}
