package harness

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/tools/sandbox"
)

const probePort = "8081"

// asInstaller keeps the harness's own writes apart from the test's, which a reset undoes.
const asInstaller = client.FieldOwner("installer")

var (
	// kindInUse is held by the test that has the cluster.
	kindInUse sync.Mutex
	// kindAudit passes from test to test, so that each reads only what is new.
	kindAudit *sandbox.AuditLog
)

func onKind() bool { return os.Getenv(kindenv.EnvVar) != "" }

// kindBackend lends a test the one kind cluster, where the operators run as install.yaml says.
type kindBackend struct {
	c       *Cluster
	cluster kindenv.Cluster
	api     kubernetes.Interface // for what Cluster.Client cannot do: logs and proxies
	install manifest
	pods    *podRecorder
}

func newKindBackend(c *Cluster, cfg config) *kindBackend {
	c.t.Helper()
	require.True(c.t, kindInUse.TryLock(), "tests on kind share one cluster, and must run one at a time")
	c.t.Cleanup(kindInUse.Unlock)

	b := &kindBackend{c: c, cluster: kindenv.ClusterOf(c.root), install: c.readManifest(kindenv.Current)}
	config, err := b.cluster.RESTConfig()
	require.NoError(c.t, err)
	b.api, err = kubernetes.NewForConfig(config)
	require.NoError(c.t, err)
	if kindAudit == nil {
		kindAudit, err = sandbox.OpenAuditLog(b.cluster.AuditLog(), config)
		require.NoError(c.t, err)
	}
	c.connect(config, kindAudit)

	b.reset(cfg)
	c.must("begin the test's audit log", c.audit.Forget)
	b.pods = recordPods(c, b.api)
	c.t.Cleanup(b.tearDown)
	return b
}

// tearDown leaves the cluster as it is, to be looked at. The next test resets it.
func (b *kindBackend) tearDown() {
	c := b.c
	logs, restarted := b.pods.stop()
	for _, pod := range restarted {
		c.t.Errorf("a container of %s restarted: %s", pod.Name, lastExit(pod))
		assert.NoError(c.t, client.IgnoreNotFound(c.Client.Delete(c.ctx, pod))) // or every later test would fail too
	}
	requests := c.RequestsSince(0)
	c.judge(logs)
	assert.NoError(c.t, os.WriteFile(filepath.Join(c.logDir, "requests.log"), []byte(requests.String()), 0o600))
}

func (b *kindBackend) start(ops []Operator) {
	b.c.t.Helper()
	for _, op := range ops {
		b.edit(op, func(d *appsv1.Deployment) { d.Spec = b.wantedSpec(op) })
	}
	for _, op := range ops {
		b.waitStarted(op)
	}
}

func (b *kindBackend) stop(op Operator) {
	b.c.t.Helper()
	b.edit(op, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(0)) })
	b.waitNoPods(op)
}

func (b *kindBackend) edit(op Operator, change func(*appsv1.Deployment)) {
	b.c.t.Helper()
	b.c.must("edit the Deployment "+op.Name(), func(ctx context.Context) error {
		return retry.RetryOnConflict(wait.Backoff{Steps: 100, Duration: tick}, func() error {
			d := Deployment(op)
			b.c.Get(d)
			change(d)
			return b.c.Client.Update(ctx, d, asInstaller)
		})
	})
}

// waitStarted does not wait for readiness, which a test may have made impossible.
func (b *kindBackend) waitStarted(op Operator) {
	b.c.t.Helper()
	WaitFor(b.c, Deployment(op), func(t *assert.CollectT, d *appsv1.Deployment) {
		require.Equal(t, d.Generation, d.Status.ObservedGeneration)
		require.Equal(t, d.Status.Replicas, d.Status.UpdatedReplicas, "the rollout is not over")
		pods, err := b.podsOf(b.c.ctx, op)
		require.NoError(t, err)
		require.Equal(t, 1, len(pods), "pods") // Len would print them in full
		pod := &pods[0]
		require.Nil(t, pod.DeletionTimestamp)
		require.NoError(t, b.probe(b.c.ctx, pod, "/healthz"), "%+v", pod.Status.ContainerStatuses)
		if b.c.deployments[op].electsLeader() {
			assert.Contains(t, b.leaders(t), pod.Name, "the leaders")
		}
	})
}

// leaders returns the names of the pods that hold a Lease.
func (b *kindBackend) leaders(t require.TestingT) []string {
	var leases coordinationv1.LeaseList
	require.NoError(t, b.c.Client.List(b.c.ctx, &leases, client.InNamespace(OperatorNamespace)))
	var pods []string
	for _, lease := range leases.Items {
		if holder := lease.Spec.HolderIdentity; holder != nil {
			pod, _, _ := strings.Cut(*holder, "_")
			pods = append(pods, pod)
		}
	}
	return pods
}

func (b *kindBackend) waitNoPods(op Operator) {
	b.c.t.Helper()
	b.c.Poll("the pods of "+op.Name()+" to go", func() bool { return !b.isRunning(op) })
}

func (b *kindBackend) podsOf(ctx context.Context, op Operator) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := b.c.Client.List(ctx, &pods, client.InNamespace(OperatorNamespace), client.MatchingLabels{"app.kubernetes.io/name": op.Name()})
	return pods.Items, err
}

func (b *kindBackend) isRunning(op Operator) bool {
	b.c.t.Helper()
	pods, err := b.podsOf(b.c.ctx, op)
	require.NoError(b.c.t, err)
	return len(pods) > 0
}

func (b *kindBackend) ready(ctx context.Context, op Operator) error {
	pods, err := b.podsOf(ctx, op)
	if err != nil {
		return err
	}
	if len(pods) == 0 {
		return fmt.Errorf("%s is not running", op.Name())
	}
	for _, pod := range pods {
		if err := b.probe(ctx, &pod, "/readyz"); err != nil {
			return err
		}
	}
	return nil
}

// probe asks the pod itself, since its status lags and gives no reason.
func (b *kindBackend) probe(ctx context.Context, pod *corev1.Pod, path string) error {
	body, err := b.api.CoreV1().Pods(pod.Namespace).ProxyGet("http", pod.Name, probePort, path, nil).DoRaw(ctx)
	if err != nil {
		return fmt.Errorf("%s of %s: %s: %w", path, pod.Name, body, err)
	}
	return nil
}

// setClaimPhase gives the claim a volume, or takes it away: the volume controller would undo a made-up status.
func (b *kindBackend) setClaimPhase(pvc *corev1.PersistentVolumeClaim, phase corev1.PersistentVolumeClaimPhase) {
	c := b.c
	c.t.Helper()
	c.Get(pvc)
	volume := volumeFor(pvc)
	c.must("make "+c.describe(pvc)+" "+string(phase), func(ctx context.Context) error {
		if phase == corev1.ClaimLost {
			return c.forceDelete(ctx, volume)
		}
		return client.IgnoreAlreadyExists(c.Client.Create(ctx, volume))
	})
	WaitFor(c, pvc, func(t *assert.CollectT, pvc *corev1.PersistentVolumeClaim) { assert.Equal(t, phase, pvc.Status.Phase) })
}

func volumeFor(pvc *corev1.PersistentVolumeClaim) *corev1.PersistentVolume {
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: "e2e-" + string(pvc.UID)},
		Spec: corev1.PersistentVolumeSpec{
			ClaimRef:    &corev1.ObjectReference{Namespace: pvc.Namespace, Name: pvc.Name, UID: pvc.UID},
			AccessModes: pvc.Spec.AccessModes,
			VolumeMode:  pvc.Spec.VolumeMode,
			Capacity:    pvc.Spec.Resources.Requests,
			PersistentVolumeSource: corev1.PersistentVolumeSource{
				HostPath: &corev1.HostPathVolumeSource{Path: "/tmp/never-mounted"},
			},
		},
	}
}

func (b *kindBackend) apiServerURL() string { return kindenv.APIServerURL }

func (b *kindBackend) kubeconfig() string { return b.cluster.Kubeconfig() }
