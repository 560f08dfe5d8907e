package catalog

import (
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch,namespace=kubevirt-hyperconverged

// readOwnPod names the operator's pod, if the validator is to follow its image. The downward API does not give an image.
func readOwnPod(in operand.Input) []operand.Ref {
	if in.FollowPod == "" {
		return nil
	}
	return []operand.Ref{operand.Pod.Ref(in.Namespace, in.FollowPod)}
}

func followOwnPod(settings operand.Settings) []operand.Subscription {
	if settings.FollowPod == "" {
		return nil
	}
	return []operand.Subscription{{Kind: operand.Pod, Namespace: settings.Namespace, Name: settings.FollowPod}}
}

// withOwnImage gives the validator the image that the operator itself runs, and the Secrets that pulled it.
// The two are one program, so whatever moves the operator to another registry must move the validator too.
func withOwnImage(settings operand.Settings, observed operand.Observed) operand.Settings {
	pod, found := observed[operand.Pod.Ref(settings.Namespace, settings.FollowPod)].(*corev1.Pod)
	if !found {
		return settings
	}
	for _, container := range pod.Spec.Containers {
		if container.Name == operand.Owner.Operator {
			settings.ValidatorImage = container.Image
		}
	}
	if len(settings.ValidatorPullSecrets) == 0 {
		for _, secret := range pod.Spec.ImagePullSecrets {
			settings.ValidatorPullSecrets = append(settings.ValidatorPullSecrets, secret.Name)
		}
	}
	return settings
}
