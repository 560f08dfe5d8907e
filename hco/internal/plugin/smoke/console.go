package smoke

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
)

const (
	// consoleContainer is the one of a launcher pod whose log is the serial console, from the machine's first byte on.
	consoleContainer = "guest-console-log"
	// consoleLimit is many times what a kernel prints while it starts.
	consoleLimit = int64(1 << 20)
)

// readConsole goes by the log, since a client of the console itself would miss whatever was printed before it connected.
func readConsole(ctx context.Context, c *cluster.Client, instance client.Object) console {
	text, err := readConsoleLog(ctx, c, instance)
	if apierrors.IsForbidden(err) {
		err = plan.Refuse("%w", err)
	}
	return console{text: string(text), err: err}
}

func readConsoleLog(ctx context.Context, c *cluster.Client, instance client.Object) ([]byte, error) {
	var pods corev1.PodList
	ofInstance := client.MatchingLabels{"kubevirt.io/created-by": string(instance.GetUID())}
	if err := c.List(ctx, &pods, client.InNamespace(instance.GetNamespace()), ofInstance); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(pods.Items, logsConsole)
	if i < 0 {
		return nil, errors.New("no running pod of the machine has the container " + consoleContainer)
	}
	api, err := corev1client.NewForConfig(c.Config)
	if err != nil {
		return nil, err
	}
	options := &corev1.PodLogOptions{Container: consoleContainer, LimitBytes: new(consoleLimit)}
	result := api.Pods(instance.GetNamespace()).GetLogs(pods.Items[i].Name, options).Do(ctx)
	text, _ := result.Raw() // Only Error gives the server's own message.
	return text, result.Error()
}

// logsConsole passes over the pod with which KubeVirt has a volume bound.
func logsConsole(pod corev1.Pod) bool {
	containers := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	return pod.Annotations["kubevirt.io/ephemeral-provisioning"] == "" && slices.ContainsFunc(containers, func(c corev1.ContainerStatus) bool {
		return c.Name == consoleContainer && c.State.Running != nil
	})
}
