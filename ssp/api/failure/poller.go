package failure

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

// Method is how a full CDI polls a cron's source.
type Method int

const (
	// Never is for a cron with no schedule.
	Never Method = iota
	// ByJob is for a registry. CDI keeps a CronJob in its own namespace, and runs a first Job when it makes that.
	ByJob
	// ByNode is for a registry with pullMethod node. CDI runs the image in a pod beside the cron, and the kubelet retries the pull.
	ByNode
	// ByController is for a PVC or an ImageStream, which CDI's controller reads by itself.
	ByController
)

// MethodOf returns that of a cron.
func MethodOf(cron *cdiv1.DataImportCron) Method {
	switch source := cron.Spec.Template.Spec.Source; {
	case cron.Spec.Schedule == "" || source == nil:
		return Never
	case source.Registry == nil || source.Registry.URL == "":
		return ByController
	case source.Registry.PullMethod == "node":
		return ByNode
	}
	return ByJob
}

// PollerNamespace reads [cdiv1.PollerBinding]. It is "" for nil.
func PollerNamespace(binding *rbacv1.ClusterRoleBinding) string {
	if binding == nil || len(binding.Subjects) == 0 {
		return ""
	}
	return binding.Subjects[0].Namespace
}

// JobMark is in the name of each Job and CronJob that polls for this very cron, and not for an earlier one of its name.
func JobMark(cron metav1.Object) string {
	const length = 8
	uid := string(cron.GetUID())
	return "-" + uid[:min(len(uid), length)]
}

// Poller is what matters of a pod that polls. It is zero for any other pod.
type Poller struct {
	Cron types.NamespacedName
	// Job names the pod's Job. A pod that a node pulls has none, and is owned by the cron with the UID.
	Job     string
	cronUID types.UID

	// Cause is zero while it runs, and once it has succeeded.
	Cause Cause
	Ended bool
	// Time is when it failed, or else when it was made.
	Time time.Time
}

// IsOf reports whether it polls for this very cron.
func (p Poller) IsOf(cron *cdiv1.DataImportCron) bool {
	isNamed := p.Cron == types.NamespacedName{Namespace: cron.Namespace, Name: cron.Name}
	return isNamed && (p.cronUID == cron.UID || strings.Contains(p.Job, JobMark(cron)))
}

// ReasonPullBackOff is the kubelet's between two attempts to pull an image. It says less than the attempts do.
const ReasonPullBackOff = "ImagePullBackOff"

var pullFailures = []string{"ErrImagePull", "InvalidImageName", ReasonPullBackOff}

// PollerOf reads a pod. The caller must trust its namespace, since anyone can make a pod that looks like a poller.
func PollerOf(pod *corev1.Pod) Poller {
	poller := Poller{Time: pod.CreationTimestamp.UTC()}
	switch owner := metav1.GetControllerOf(pod); {
	case owner == nil || len(pod.Spec.Containers) == 0:
		return Poller{}
	case owner.Kind == "Job":
		command := pod.Spec.Containers[0].Command
		poller.Cron, poller.Job = types.NamespacedName{Namespace: valueOf("-ns", command), Name: valueOf("-cron", command)}, owner.Name
	case strings.HasPrefix(pod.Name, "poller-"):
		poller.Cron, poller.cronUID = types.NamespacedName{Namespace: pod.Namespace, Name: owner.Name}, owner.UID
	}
	if poller.Cron.Name == "" {
		return Poller{}
	}

	var state corev1.ContainerState
	if len(pod.Status.ContainerStatuses) > 0 {
		state = pod.Status.ContainerStatuses[0].State
	}
	poller.Ended = state.Terminated != nil || pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
	isPulledByNode := poller.Job == ""
	switch {
	case state.Terminated != nil && (state.Terminated.ExitCode == 0 || isPulledByNode): // CDI asks only that the image was pulled.
	case state.Terminated != nil:
		poller.Cause = causeOfExit(state.Terminated)
		poller.Time = cmp.Or(state.Terminated.FinishedAt.UTC(), poller.Time)
	case pod.Status.Phase == corev1.PodFailed:
		poller.Cause = Waiting(cmp.Or(pod.Status.Reason, string(corev1.PodFailed)), pod.Status.Message)
	case state.Running != nil || poller.Ended:
	case state.Waiting != nil && isPulledByNode && slices.Contains(pullFailures, state.Waiting.Reason):
		poller.Cause = Failed(state.Waiting.Reason, state.Waiting.Message)
	default:
		poller.Cause = causeOfWait(pod, state.Waiting)
	}
	return poller
}

func valueOf(flag string, command []string) string {
	if i := slices.Index(command, flag); i >= 0 && i+1 < len(command) {
		return command[i+1]
	}
	return ""
}

var (
	logEntry = regexp.MustCompile(`(?m)^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d `)
	preamble = regexp.MustCompile(`^Failed to get image digest: (failed to pull image: )?`)
)

// causeOfExit finds the poller's last words. The kubelet gives the end of its log, which may begin in the middle of a URL.
func causeOfExit(exit *corev1.ContainerStateTerminated) Cause {
	entries := logEntry.Split(exit.Message, -1)
	if len(entries) == 1 {
		entries = strings.Split(strings.TrimSpace(exit.Message), "\n")
	}
	last := preamble.ReplaceAllString(entries[len(entries)-1], "")
	if exit.Reason == "Error" && last != "" {
		return Failed("", last)
	}
	return Failed(cmp.Or(exit.Reason, "Error"), last)
}

// causeOfWait names the ConfigMaps that the pod mounts, since the kubelet tells of a missing one only in an event.
func causeOfWait(pod *corev1.Pod, waiting *corev1.ContainerStateWaiting) Cause {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return Waiting(cmp.Or(c.Reason, corev1.PodReasonUnschedulable), c.Message)
		}
	}
	if waiting == nil {
		return Waiting(string(corev1.PodPending), "")
	}
	var mounted []string
	for _, volume := range pod.Spec.Volumes {
		if volume.ConfigMap != nil {
			mounted = append(mounted, "it needs the ConfigMap "+pod.Namespace+"/"+volume.ConfigMap.Name)
		}
	}
	return Waiting(waiting.Reason, cmp.Or(waiting.Message, strings.Join(mounted, ", and ")))
}
