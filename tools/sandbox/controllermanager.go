package sandbox

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// controllers are those of kube-controller-manager that make sense without nodes.
var controllers = []string{
	"garbage-collector-controller",
	"namespace-controller",
	"persistentvolumeclaim-protection-controller",
	"serviceaccount-controller",
	"validatingadmissionpolicy-status-controller",
}

// startControllerManager starts one for this sandbox alone, so that no queue or graph of an earlier one is left in it.
func (s *Sandbox) startControllerManager(ctx context.Context) (err error) {
	s.controllerManager, err = s.group.launch(s.plane.component(controllerManager,
		"--kubeconfig="+s.plane.path(controllerManagerKubeconfig),
		"--controllers="+strings.Join(controllers, ","),
		"--leader-elect=false",
		"--secure-port=0",
		"--kube-api-qps=500",
		"--kube-api-burst=500",
	))
	if err != nil {
		return err
	}
	// It serves no probes, so wait for a piece of its work.
	return s.controllerManager.waitUntil(ctx, func(ctx context.Context) error {
		return s.client.Get(ctx, client.ObjectKey{Namespace: Namespace, Name: "default"}, &corev1.ServiceAccount{})
	})
}
