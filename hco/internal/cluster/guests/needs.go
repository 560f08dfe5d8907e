package guests

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	resourcehelpers "k8s.io/component-helpers/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/api"
)

// InstanceOf returns the UID of the machine that a pod runs, or "" for any other pod.
func InstanceOf(pod *corev1.Pod) types.UID {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == InstanceKind.Kind {
		return owner.UID
	}
	return ""
}

// HasEnded reports whether a pod will run no more.
func HasEnded(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Launchers picks the pods that run machines, by the machines' UIDs. A machine that has been here before may have left one that has ended.
func Launchers(pods []corev1.Pod) map[types.UID]*corev1.Pod {
	launchers := map[types.UID]*corev1.Pod{}
	for i := range pods {
		if pod := &pods[i]; InstanceOf(pod) != "" && !HasEnded(pod) {
			launchers[InstanceOf(pod)] = pod
		}
	}
	return launchers
}

// RequestsOf returns what the scheduler counts for a pod.
func RequestsOf(pod *corev1.Pod) machines.Resources {
	requests := machines.ResourcesOf(resourcehelpers.PodRequests(pod, resourcehelpers.PodResourcesOptions{}))
	requests[corev1.ResourcePods] = 1
	return requests
}

// Complete adds what a machine's VirtualMachine and pod tell. The pod, which may be nil, has KubeVirt's overhead and its own selectors too.
func Complete(ctx context.Context, live client.Reader, m *machines.Machine, pod *corev1.Pod) error {
	if m.Owner == machines.VirtualMachineKind {
		definition, err := FindDefinition(ctx, live, m.NamespacedName)
		if err != nil {
			return err
		}
		m.RunStrategy = definition.RunStrategy()
	}
	if pod == nil {
		return nil
	}
	m.Needs = needsOf(m.Needs, pod)
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		claim := client.ObjectKey{Namespace: pod.Namespace, Name: volume.PersistentVolumeClaim.ClaimName}
		nodes, err := nodesOf(ctx, live, claim)
		if err != nil {
			return err
		}
		if nodes != nil {
			m.Needs.Volumes = append(m.Needs.Volumes, machines.Volume{Claim: claim.Name, Nodes: nodes})
		}
	}
	return nil
}

// migrationLabel is on a pod that was made for a migration.
const migrationLabel = "kubevirt.io/migrationJobUID"

// IsTarget reports whether a pod was made for a migration, which may be long over.
func IsTarget(pod *corev1.Pod) bool { return metav1.HasLabel(pod.ObjectMeta, migrationLabel) }

// cpuPrefixes are those of the labels by which a migration asks for a processor like the one that the guest has booted on.
var cpuPrefixes = []string{"cpu-feature.node.kubevirt.io/", "cpu-model-migration.node.kubevirt.io/", "cpu-vendor.node.kubevirt.io/"}

// needsOf leaves out what only the last migration has asked for, such as one node by name. KubeVirt makes the next pod from the instance again.
func needsOf(own machines.Needs, pod *corev1.Pod) machines.Needs {
	needs := machines.Needs{
		Placement: api.NodePlacement{NodeSelector: map[string]string{}, Affinity: pod.Spec.Affinity, Tolerations: pod.Spec.Tolerations},
		SameCPU:   map[string]string{}, Requests: RequestsOf(pod),
	}
	for key, value := range pod.Spec.NodeSelector {
		_, isOwn := own.Placement.NodeSelector[key]
		switch {
		case isOwn || !IsTarget(pod):
			needs.Placement.NodeSelector[key] = value
		case slices.ContainsFunc(cpuPrefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) }):
			needs.SameCPU[key] = value
		case key == corev1.LabelArchStable || strings.Contains(key, "kubevirt.io/"):
			needs.Placement.NodeSelector[key] = value
		}
	}
	return needs
}

// nodesOf returns the nodes that can reach a claim's volume, or nil if all can.
func nodesOf(ctx context.Context, live client.Reader, key client.ObjectKey) (*corev1.NodeSelector, error) {
	var claim corev1.PersistentVolumeClaim
	if err := live.Get(ctx, key, &claim); err != nil || claim.Spec.VolumeName == "" {
		return nil, client.IgnoreNotFound(err)
	}
	var volume corev1.PersistentVolume
	err := live.Get(ctx, client.ObjectKey{Name: claim.Spec.VolumeName}, &volume)
	return api.OrZero(volume.Spec.NodeAffinity).Required, client.IgnoreNotFound(err)
}
