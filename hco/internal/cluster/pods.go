package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/ownership"
)

// The labels in which KubeVirt and the real CDI name the program that a pod runs.
const (
	kubeVirtLabel = "kubevirt.io"
	CDILabel      = "cdi.kubevirt.io"
)

// ProgramOf names the part of the stack that a pod runs, such as virt-handler. It is "" for any other pod.
func ProgramOf(pod corev1.Pod) string {
	cdiProgram, isCDIs := pod.Labels[CDILabel]
	switch name := pod.Labels[ownership.NameLabel]; {
	case slices.Contains(OperatorNames(), name):
		return name
	case isKubeVirts(pod):
		return pod.Labels[kubeVirtLabel]
	case isCDIs:
		return cmp.Or(cdiProgram, pod.Spec.Containers[0].Name) // The API server admits no pod without one.
	}
	return ""
}

// IsOfStack also covers the pods that KubeVirt labels in other ways: those of its templates, and those that attach a hotplugged disk.
func IsOfStack(pod corev1.Pod) bool {
	return ProgramOf(pod) != "" || pod.Labels[ownership.NameLabel] == "virt-template" || pod.Labels[kubeVirtLabel] == "hotplug-disk"
}

// isKubeVirts is false for the pod of a virtual machine.
func isKubeVirts(pod corev1.Pod) bool {
	program := pod.Labels[kubeVirtLabel]
	return strings.HasPrefix(program, "virt-") && program != "virt-launcher"
}

// IsTroubled reports whether a pod is unscheduled, waiting or unready.
func IsTroubled(pod corev1.Pod) bool {
	_, found := troubleOf(pod)
	return found
}

// PodTrouble says why a pod does not work.
type PodTrouble struct {
	Pod           client.ObjectKey
	Why           string
	Unschedulable bool
}

func (t PodTrouble) String() string { return fmt.Sprintf("pod %s %s", t.Pod.Name, t.Why) }

func troubleOf(pod corev1.Pod) (trouble PodTrouble, found bool) {
	if pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodSucceeded {
		return PodTrouble{}, false
	}
	trouble.Pod = client.ObjectKeyFromObject(&pod)
	if c, failed := failedCondition(pod, corev1.PodScheduled); failed {
		trouble.Why, trouble.Unschedulable = "is not scheduled: "+c.Message, true
		return trouble, true
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := container.State.Waiting; waiting != nil {
			trouble.Why = strings.TrimSpace(fmt.Sprintf("waits: %s %s", waiting.Reason, waiting.Message))
			return trouble, true
		}
	}
	c, unready := failedCondition(pod, corev1.PodReady)
	trouble.Why = strings.TrimSuffix("is not ready: "+c.Message, ": ")
	if c.Message == "" && pod.Spec.NodeName != "" { // A kubelet gives a message, so this is what Kubernetes says for a node that is down.
		trouble.Why += ", on the node " + pod.Spec.NodeName
	}
	return trouble, unready
}

func failedCondition(pod corev1.Pod, conditionType corev1.PodConditionType) (corev1.PodCondition, bool) {
	for _, c := range pod.Status.Conditions {
		if c.Type == conditionType && c.Status == corev1.ConditionFalse {
			return c, true
		}
	}
	return corev1.PodCondition{}, false
}

func firstTrouble(pods []corev1.Pod) string {
	for _, pod := range pods {
		if trouble, found := troubleOf(pod); found {
			return trouble.String()
		}
	}
	return ""
}
