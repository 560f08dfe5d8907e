package peers

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
)

// stack is the cluster, with the namespaces of the peers' operators. That of CDI is "" where the stub is to serve.
type stack struct {
	harness.Peers
	kubeVirtNamespace, cdiNamespace string
	// version is the stored one of the HyperConverged, which can be watched while hco-operator is away.
	version string
}

func newStack(t *testing.T) stack {
	t.Helper()
	s := stack{Peers: harness.NewPeers(t), version: hcov1.GroupVersion.Version}
	namespaceOf := func(selector client.ListOption) string {
		var deployments appsv1.DeploymentList
		if s.List(&deployments, selector); len(deployments.Items) == 0 {
			return ""
		}
		return deployments.Items[0].Namespace
	}
	s.kubeVirtNamespace = namespaceOf(client.MatchingLabels{"kubevirt.io": "virt-operator"})
	s.cdiNamespace = namespaceOf(client.HasLabels{"operator.cdi.kubevirt.io"})
	require.NotEmpty(t, s.kubeVirtNamespace, "install virt-operator first")
	s.requireNoStack(t)
	return s
}

// requireNoStack guards a cluster that is in use: the tests end by removing KubeVirt, so they must be the ones that deployed it.
func (s stack) requireNoStack(t *testing.T) {
	t.Helper()
	resources := &unstructured.UnstructuredList{}
	resources.SetGroupVersionKind(harness.KubeVirt.GroupVersionKind)
	if err := s.Client.List(t.Context(), resources); !kube.IsAbsent(err) {
		require.NoError(t, err)
	}
	require.Zero(t, len(resources.Items), "use a cluster that has no KubeVirt resource")
	err := s.Client.Get(t.Context(), client.ObjectKeyFromObject(the.HyperConverged()), the.HyperConverged())
	require.True(t, kube.IsAbsent(err), "use a cluster that has no HyperConverged")
}

func besideRealCDI(t *testing.T) stack {
	t.Helper()
	s := newStack(t)
	if s.cdiNamespace == "" {
		t.Skip("needs the real cdi-operator")
	}
	return s
}

func (s stack) install(release kindenv.Release) { s.Install(release, harness.HCO, harness.SSP) }

func (s stack) kubeVirt() *unstructured.Unstructured {
	return harness.KubeVirt.Object(s.kubeVirtNamespace, hcov1.KubeVirtName)
}

func (s stack) waitCondition(conditionType string, status metav1.ConditionStatus, fragment string) {
	harness.WaitFor(s.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		c := meta.FindStatusCondition(hc.Status.Conditions, conditionType)
		require.NotNil(t, c)
		assert.Equal(t, hc.Generation, c.ObservedGeneration)
		assert.Equal(t, status, c.Status, c.Message)
		assert.Contains(t, c.Message, fragment)
	})
}

func (s stack) waitHealthy() *hcov1.HyperConverged {
	return harness.WaitFor(s.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.Equal(t, hc.Generation, hc.Status.ObservedGeneration)
		assert.Equal(t, hcov1.SystemHealthHealthy, hc.Status.SystemHealthStatus, "%+v", hc.Status.Components)
	})
}

func (s stack) waitVersionLeaves(version string) {
	harness.WaitFor(s.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.NotEqual(t, version, hc.Status.Versions[0].Version)
	})
	s.waitHealthy()
}

// neverDegraded fails the test if any status that is stored before it ends says Degraded.
func (s stack) neverDegraded(t *testing.T) {
	t.Helper()
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(schema.GroupVersionKind{Group: hcov1.GroupVersion.Group, Version: s.version, Kind: "HyperConvergedList"})
	s.List(&list)
	watcher, err := watchtools.NewRetryWatcherWithContext(context.WithoutCancel(t.Context()), list.GetResourceVersion(), s.Watcher(&list))
	require.NoError(t, err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for event := range watcher.ResultChan() {
			hc, ok := event.Object.(*unstructured.Unstructured)
			if ok && conditions.IsTrue(conditions.Of(hc), hcov1.ConditionDegraded) {
				t.Errorf("Degraded: %s", conditions.Find(conditions.Of(hc), hcov1.ConditionDegraded).Message)
			}
		}
	}()
	t.Cleanup(func() { watcher.Stop(); <-done })
}

// peersPods returns the restart counts of the peers' lasting pods, once every rollout is over.
// KubeVirt calls itself ready before that.
func (s stack) peersPods() map[types.UID]int32 {
	restarts := map[types.UID]int32{}
	s.Eventually(func(t *assert.CollectT) {
		clear(restarts)
		for _, namespace := range []string{s.kubeVirtNamespace, s.cdiNamespace} {
			var deployments appsv1.DeploymentList
			require.NoError(t, s.Client.List(s.Context(), &deployments, client.InNamespace(namespace)))
			for _, d := range deployments.Items {
				require.Equal(t, d.Status.Replicas, d.Status.UpdatedReplicas, d.Name)
			}
			var pods corev1.PodList
			require.NoError(t, s.Client.List(s.Context(), &pods, client.InNamespace(namespace)))
			for _, pod := range slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Spec.RestartPolicy != corev1.RestartPolicyAlways }) {
				require.Nil(t, pod.DeletionTimestamp)
				require.NotEmpty(t, pod.Status.ContainerStatuses)
				restarts[pod.UID] = pod.Status.ContainerStatuses[0].RestartCount
			}
		}
	})
	return restarts
}

func (s stack) uninstall() {
	s.Delete(the.HyperConverged())
	s.WaitGone(the.HyperConverged(), s.kubeVirt())
	s.AssertNothingLeft()
}
