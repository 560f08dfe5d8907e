package logs

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"keelson.dev/hco/internal/plugin/terminal"
)

// maxLineBytes is where a line is broken, so that no log can exhaust our memory.
const maxLineBytes = 64 << 10

// Container is one run of a container: after a restart it is another.
type Container struct {
	Namespace, Pod, Name string
	PodUID               types.UID
	Restarts             int32
	// HasLog is false until it has started for the first time.
	HasLog bool
	// HasPrevious means that the node keeps the log of an earlier run too.
	HasPrevious bool
}

func (c Container) String() string { return c.Pod + "/" + c.Name }

// Containers returns those of a pod, in the order in which they start.
func Containers(pod corev1.Pod) (all []Container) {
	statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	for _, spec := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		c := Container{Namespace: pod.Namespace, Pod: pod.Name, Name: spec.Name, PodUID: pod.UID}
		if i := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Name == spec.Name }); i >= 0 {
			status := statuses[i]
			c.Restarts, c.HasPrevious = status.RestartCount, status.LastTerminationState.Terminated != nil
			c.HasLog = c.HasPrevious || status.State.Running != nil || status.State.Terminated != nil
		}
		all = append(all, c)
	}
	return all
}

// Read passes each line of the container's log to emit.
func (c Container) Read(ctx context.Context, api corev1client.PodsGetter, opts corev1.PodLogOptions, emit func(line string)) error {
	opts.Container = c.Name
	stream, err := api.Pods(c.Namespace).GetLogs(c.Pod, &opts).Stream(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	for lines := bufio.NewReaderSize(stream, maxLineBytes); ; {
		line, _, err := lines.ReadLine()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		// Stack traces are indented with tabs, which would be spelt out.
		emit(terminal.Text(strings.ReplaceAll(string(line), "\t", "    ")))
	}
}
