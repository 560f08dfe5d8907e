package cluster

import (
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
)

// KubeVirt is what runs of it. What the user may not read of its pods and Deployments is left out.
type KubeVirt struct {
	// Resource is nil if there is none. Of several, it is the one that virt-operator serves.
	Resource *unstructured.Unstructured
	// Pods are its own, and not those of machines.
	Pods        []corev1.Pod
	deployments []appsv1.Deployment
}

// ObserveKubeVirt returns an error for which [kube.IsAbsent] holds if the cluster lacks the kind.
func ObserveKubeVirt(ctx context.Context, c client.Reader) (k KubeVirt, _ error) {
	resources := component.Named(component.KubeVirtKind).APIKind().EmptyList()
	if err := c.List(ctx, resources); err != nil || len(resources.Items) == 0 {
		return k, err
	}
	// One in another namespace may be told that it is ignored, but never whether it is Available.
	served := slices.IndexFunc(resources.Items, func(resource unstructured.Unstructured) bool {
		return conditions.Find(conditions.Of(&resource), conditions.Available).Type != ""
	})
	k.Resource = &resources.Items[max(served, 0)]
	home := client.InNamespace(k.Resource.GetNamespace())

	var deployments appsv1.DeploymentList
	if err := c.List(ctx, &deployments, home, client.MatchingLabels{"app.kubernetes.io/managed-by": "virt-operator"}); ignoreForbidden(err) != nil {
		return k, err
	}
	k.deployments = deployments.Items
	var pods corev1.PodList
	err := c.List(ctx, &pods, home, notLaunchers)
	k.Pods = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return !isKubeVirts(pod) && !k.deploys(pod) })
	return k, ignoreForbidden(err)
}

var notLaunchers = func() client.ListOption {
	selector, _ := labels.Parse(kubeVirtLabel + "!=virt-launcher") // It is a constant.
	return client.MatchingLabelsSelector{Selector: selector}
}()

// deploys finds the pods that lack KubeVirt's usual label, such as those of its templates.
func (k KubeVirt) deploys(pod corev1.Pod) bool {
	return slices.ContainsFunc(k.deployments, func(d appsv1.Deployment) bool {
		selector, err := metav1.LabelSelectorAsSelector(d.Spec.Selector)
		return err == nil && selector.Matches(labels.Set(pod.Labels))
	})
}

// Troubles returns what is wrong with its pods.
func (k KubeVirt) Troubles(now time.Time) (troubles []PodTrouble) {
	for _, pod := range k.Pods {
		if trouble, found := troubleOf(pod); found {
			troubles = append(troubles, trouble)
		} else if kube.Deleting(&pod) && now.Sub(pod.DeletionTimestamp.Time) > lateEnd {
			// A DaemonSet waits for its old pod before it makes the new one.
			troubles = append(troubles, PodTrouble{Pod: client.ObjectKeyFromObject(&pod), Why: "does not end, on the node " + pod.Spec.NodeName})
		}
	}
	return troubles
}

// lateEnd is how long after its grace period a pod may take to go.
const lateEnd = 30 * time.Second

// Handlers returns virt-handler's pods.
func (k KubeVirt) Handlers() []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(k.Pods), func(pod corev1.Pod) bool { return pod.Labels[kubeVirtLabel] != "virt-handler" })
}

// handlers tells, by the name of each node that has one, whether virt-handler is ready.
func (k KubeVirt) handlers() map[string]bool {
	ready := map[string]bool{}
	for _, pod := range k.Handlers() {
		isReady := slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		})
		ready[pod.Spec.NodeName] = ready[pod.Spec.NodeName] || isReady
	}
	return ready
}

// launcher returns the image that virt-controller gives a new machine, or "" if that is not known.
func (k KubeVirt) launcher() string {
	for _, d := range k.deployments {
		args := d.Spec.Template.Spec.Containers[0].Args // The API server admits no Deployment without one.
		if i := slices.Index(args, "--launcher-image"); d.Name == "virt-controller" && i >= 0 && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}

// Settings returns those of its resource, or none if there is none.
func (k KubeVirt) Settings() machines.Settings {
	if k.Resource == nil {
		return machines.Settings{}
	}
	return machines.SettingsOf(k.Resource)
}

// UpdateMethods returns how it brings machines onto a new launcher.
func (k KubeVirt) UpdateMethods() []string { return k.Settings().Updates.WorkloadUpdateMethods }
