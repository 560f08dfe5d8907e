package footprint

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plugin/operators"
)

// Pods returns the stack's own pods, and the errors of the namespaces that it could not search.
func (f Footprint) Pods(ctx context.Context, live client.Reader) (pods []corev1.Pod, gaps []error) {
	for _, namespace := range f.All() {
		opts := []client.ListOption{client.InNamespace(namespace)}
		if slices.Contains(f.Images, namespace) { // Only CDI's importers are the stack's there.
			opts = append(opts, client.HasLabels{operators.CDILabel})
		}
		var list corev1.PodList
		if err := live.List(ctx, &list, opts...); err != nil {
			gaps = append(gaps, fmt.Errorf("list the pods in %s: %w", namespace, err))
		}
		pods = append(pods, slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return operators.ProgramOf(pod) == "" })...)
	}
	return pods, gaps
}
