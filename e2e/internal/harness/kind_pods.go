package harness

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// podRecorder follows the pods of the operators' namespace through a test, because a pod that is
// deleted takes its logs and its count of restarts with it.
type podRecorder struct {
	c       *Cluster
	api     kubernetes.Interface
	since   metav1.Time
	cancel  context.CancelFunc
	workers sync.WaitGroup

	mu        sync.Mutex
	logs      []string               // a path for each run of a container
	restarted map[string]*corev1.Pod // by name
	excused   map[string]bool
}

func recordPods(c *Cluster, api kubernetes.Interface) *podRecorder {
	c.t.Helper()
	ctx, cancel := context.WithCancel(c.ctx)
	r := &podRecorder{c: c, api: api, since: metav1.Now(), cancel: cancel, restarted: map[string]*corev1.Pod{}, excused: map[string]bool{}}

	var pods corev1.PodList
	c.List(&pods, client.InNamespace(OperatorNamespace))
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, pods.ResourceVersion, podWatcher{api})
	require.NoError(c.t, err)
	for _, pod := range pods.Items {
		r.observe(ctx, &pod)
	}
	r.workers.Go(func() {
		for event := range watcher.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok {
				r.observe(ctx, pod)
			}
		}
		assert.Error(c.t, ctx.Err(), "the watch on pods ended early, so a restart could go unnoticed")
	})
	return r
}

type podWatcher struct{ api kubernetes.Interface }

func (w podWatcher) WatchWithContext(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return w.api.CoreV1().Pods(OperatorNamespace).Watch(ctx, options)
}

func (r *podRecorder) observe(ctx context.Context, pod *corev1.Pod) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, container := range pod.Status.ContainerStatuses {
		crashed := container.State.Terminated != nil && pod.DeletionTimestamp == nil && pod.Spec.RestartPolicy == corev1.RestartPolicyAlways
		if (crashed || container.RestartCount > 0) && !r.excused[pod.Name] {
			r.restarted[pod.Name] = pod
		}
		path := filepath.Join(r.c.logDir, fmt.Sprintf("%s.%s.%d.log", pod.Name, container.Name, container.RestartCount))
		if container.ContainerID != "" && !slices.Contains(r.logs, path) {
			r.logs = append(r.logs, path)
			r.workers.Go(func() { assert.NoError(r.c.t, r.saveLog(ctx, pod.Name, container.Name, path)) })
		}
	}
}

// saveLog fails only if the file does. A stream may well break, or come too late for a pod that has gone.
func (r *podRecorder) saveLog(ctx context.Context, pod, container, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	options := &corev1.PodLogOptions{Container: container, Follow: true, SinceTime: &r.since}
	stream, err := r.api.CoreV1().Pods(OperatorNamespace).GetLogs(pod, options).Stream(ctx)
	if err == nil {
		defer stream.Close()
		_, err = io.Copy(file, stream)
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintf(file, "(the rest of the log is lost: %v)\n", err)
	}
	return file.Close()
}

// excuse lets the pod's containers restart from now on.
func (r *podRecorder) excuse(pod string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.excused[pod] = true
}

// stop returns the paths of the logs, and the pods in which a container ended without an excuse.
func (r *podRecorder) stop() (logs []string, restarted []*corev1.Pod) {
	r.cancel()
	r.workers.Wait()
	return r.logs, slices.Collect(maps.Values(r.restarted))
}

func lastExit(pod *corev1.Pod) string {
	var exits []string
	for _, container := range pod.Status.ContainerStatuses {
		if exit := cmp.Or(container.State.Terminated, container.LastTerminationState.Terminated); exit != nil {
			exits = append(exits, fmt.Sprintf("%s exited with code %d (%s) %s", container.Name, exit.ExitCode, exit.Reason, exit.Message))
		}
	}
	return strings.Join(exits, "; ")
}
