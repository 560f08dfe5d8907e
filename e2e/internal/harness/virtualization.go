package harness

import (
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/kube"
)

// TemplatesNamespace is where the common templates go by default.
const TemplatesNamespace = "openshift"

// KubeVirtVersion is the one that [Sandbox.ServeVirtualization] plays.
const KubeVirtVersion = "v1.8.4"

// VirtualizationKinds are those that give the operators their whole job: KubeVirt, the templates and their validator.
var VirtualizationKinds = []StandIn{KubeVirt, VirtualMachine, VirtualMachineInstance, VirtualMachineInstanceReplicaSet, Template}

// ServeVirtualization installs those kinds. Until the test ends, it then plays virt-operator, whose rollouts take
// the given time, and the Deployment controller as far as the validator goes.
func (s Sandbox) ServeVirtualization(rollout time.Duration) {
	c := s.c
	c.t.Helper()
	c.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: TemplatesNamespace}})
	c.PeerOperator(OperatorNamespace, "virt-operator", KubeVirtVersion, map[string]string{"kubevirt.io": "virt-operator"})
	c.Serve(VirtualizationKinds...)

	go c.play(KubeVirt.GroupVersionKind, hcov1.KubeVirtName, func(kubeVirt *unstructured.Unstructured) error {
		reports := []Report{KubeVirtDeploying, KubeVirtReady}
		if rollout == 0 {
			reports = reports[1:]
		} else if _, wasDeployed, _ := unstructured.NestedString(kubeVirt.Object, "status", "observedKubeVirtVersion"); wasDeployed {
			reports[0] = KubeVirtUpdating
		}
		generation := kubeVirt.GetGeneration()
		for i, report := range reports {
			time.Sleep(time.Duration(i) * rollout)
			if err := c.playStatus(kubeVirt, report.status(KubeVirtVersion, generation)); err != nil {
				return err
			}
		}
		return nil
	})
	s.ServeValidator()
}

// ServeValidator plays the Deployment controller for the validator, until the test ends.
func (s Sandbox) ServeValidator() {
	c := s.c
	go c.play(appsv1.SchemeGroupVersion.WithKind("Deployment"), "virt-template-validator", func(validator *unstructured.Unstructured) error {
		replicas, _, _ := unstructured.NestedInt64(validator.Object, "spec", "replicas")
		return c.playStatus(validator, fmt.Sprintf(`{observedGeneration: %d, replicas: %d, updatedReplicas: %[2]d, readyReplicas: %[2]d, availableReplicas: %[2]d}`,
			validator.GetGeneration(), replicas))
	})
}

// play answers each generation of one object in the operators' namespace. After an error it starts over.
func (c *Cluster) play(kind schema.GroupVersionKind, name string, answer func(*unstructured.Unstructured) error) {
	wait.UntilWithContext(c.ctx, func(ctx context.Context) {
		watcher, err := c.Client.Watch(ctx, kube.KindOf(kind).EmptyList(), client.InNamespace(OperatorNamespace), client.MatchingFields{"metadata.name": name})
		if err != nil {
			return
		}
		defer watcher.Stop()
		var answered string
		for event := range watcher.ResultChan() {
			obj, isObject := event.Object.(*unstructured.Unstructured)
			if !isObject || event.Type == apiwatch.Deleted {
				continue
			}
			observed, _, _ := unstructured.NestedInt64(obj.Object, "status", "observedGeneration")
			if asked := fmt.Sprint(obj.GetUID(), obj.GetGeneration()); observed != obj.GetGeneration() && asked != answered {
				if answered = asked; answer(obj) != nil {
					return
				}
			}
		}
	}, tick)
}

// playStatus writes to this very object, and not to a successor.
func (c *Cluster) playStatus(obj *unstructured.Unstructured, status string) error {
	patch, err := yaml.YAMLToJSON(fmt.Appendf(nil, `{metadata: {uid: %q}, status: %s}`, obj.GetUID(), status))
	if err != nil {
		return err
	}
	return c.Client.Status().Patch(c.ctx, obj.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
}
