package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"keelson.dev/shared/kube"
)

const instanceFinalizer = "kubevirt.io/foregroundDeleteVirtualMachine"

var migrationKind = standIn("kubevirt.io", "VirtualMachineInstanceMigration", apiextensionsv1.NamespaceScoped)

// world is the cluster as of one round.
type world struct {
	nodes                  corev1.NodeList
	pods                   corev1.PodList
	instances, definitions *unstructured.UnstructuredList
}

// play takes each pod and machine one step further. It drops errors, since the next round meets the same state.
func (f *Fleet) play(ctx context.Context) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w := world{instances: kube.KindOf(VirtualMachineInstance.GroupVersionKind).EmptyList(), definitions: kube.KindOf(VirtualMachine.GroupVersionKind).EmptyList()}
	api := f.c.Client
	if errors.Join(api.List(ctx, &w.nodes), api.List(ctx, &w.pods), api.List(ctx, w.instances), api.List(ctx, w.definitions)) != nil {
		return
	}
	for _, pod := range w.pods.Items {
		node := w.node(pod.Spec.NodeName)
		isFenced := slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeOutOfService })
		if isUp(node) && kube.Deleting(&pod) || !isUp(node) && isFenced && pod.Namespace == f.Namespace {
			_ = api.Delete(ctx, &pod, client.GracePeriodSeconds(0))
		}
	}
	for _, g := range f.guests {
		instance, definition := named(w.instances, g.Name), named(w.definitions, g.Name)
		if instance != nil {
			_ = f.playInstance(ctx, w, g, instance)
		}
		if definition != nil {
			_ = f.playDefinition(ctx, g, definition, instance)
		}
	}
}

func named(list *unstructured.UnstructuredList, name string) *unstructured.Unstructured {
	if i := slices.IndexFunc(list.Items, func(obj unstructured.Unstructured) bool { return obj.GetName() == name }); i >= 0 {
		return &list.Items[i]
	}
	return nil
}

func (w world) node(name string) corev1.Node {
	if i := slices.IndexFunc(w.nodes.Items, func(node corev1.Node) bool { return node.Name == name }); i >= 0 {
		return w.nodes.Items[i]
	}
	return corev1.Node{}
}

func isUp(node corev1.Node) bool {
	return len(node.Status.Conditions) > 0 && node.Status.Conditions[0].Status == corev1.ConditionTrue
}

func hasEnded(pod corev1.Pod) bool { return pod.Status.Phase == corev1.PodSucceeded }

// podOn returns the one that runs an instance on a node, or on any for "". It is nil if there is none.
func (w world) podOn(node string, instance metav1.Object) *corev1.Pod {
	for _, pod := range w.pods.Items {
		if pod.Spec.NodeName == cmp.Or(node, pod.Spec.NodeName) && metav1.IsControlledBy(&pod, instance) && !hasEnded(pod) {
			return &pod
		}
	}
	return nil
}

// schedule prefers the node that the guest was given at first. It returns "" if none takes it.
func (w world) schedule(g *Guest, except string) string {
	for _, node := range append([]corev1.Node{w.node(g.Node)}, w.nodes.Items...) {
		free := node.Status.Allocatable.Memory().Value()
		for _, pod := range w.pods.Items {
			if pod.Spec.NodeName == node.Name && !hasEnded(pod) {
				free -= pod.Spec.Containers[0].Resources.Requests.Memory().Value()
			}
		}
		isOpen := isUp(node) && !node.Spec.Unschedulable && len(node.Spec.Taints) == 0
		if isOpen && node.Name != except && (!g.Local || node.Name == g.Node) && free >= int64(g.GiB)<<30 {
			return node.Name
		}
	}
	return ""
}

func (f *Fleet) playInstance(ctx context.Context, w world, g *Guest, instance *unstructured.Unstructured) error {
	node, phase := statusOf(instance, "nodeName"), statusOf(instance, "phase")
	pod := w.podOn(node, instance)
	switch {
	case kube.Deleting(instance) && pod != nil:
		return f.c.Client.Delete(ctx, pod)
	case kube.Deleting(instance):
		return f.patch(ctx, instance, `{metadata: {finalizers: null}}`)
	case g.Stuck && pod != nil:
		return f.setStatus(ctx, instance, `{phase: Scheduling}`)
	case phase == "" || phase == "Scheduling":
		return f.place(ctx, w, g, instance)
	case phase != "Running":
		return nil
	case pod == nil && isUp(w.node(node)): // An eviction shuts the guest down in good order.
		return f.setStatus(ctx, instance, `{phase: Succeeded}`)
	case pod == nil:
		return f.setStatus(ctx, instance, `{phase: Failed}`)
	case !isUp(w.node(node)):
		return f.setStatus(ctx, instance, `{conditions: %s}`, g.conditions(false))
	}
	return f.migrate(ctx, w, g, instance, pod)
}

func (f *Fleet) place(ctx context.Context, w world, g *Guest, instance *unstructured.Unstructured) error {
	placed := *g
	if placed.Node = w.schedule(g, ""); placed.Node == "" {
		return f.setStatus(ctx, instance, `{phase: Scheduling, conditions: [{type: PodScheduled, status: "False", message: no node is available}]}`)
	}
	if err := f.c.Client.Create(ctx, placed.Pod(instance)); err != nil || g.Stuck {
		return err
	}
	return f.arrive(ctx, placed, instance)
}

func (f *Fleet) arrive(ctx context.Context, g Guest, instance *unstructured.Unstructured) error {
	return errors.Join(
		f.patch(ctx, instance, `{metadata: {labels: {%s: %s, kubevirt.io/outdatedLauncherImage: null}}}`, nodeNameLabel, g.Node),
		f.setStatus(ctx, instance, "%s", g.running(f.launcher, true)))
}

func (f *Fleet) migrate(ctx context.Context, w world, g *Guest, instance *unstructured.Unstructured, source *corev1.Pod) error {
	isOutdated := f.updating && statusOf(instance, "launcherContainerImageVersion") != f.launcher
	if _, isLabelled := instance.GetLabels()["kubevirt.io/outdatedLauncherImage"]; isOutdated && !isLabelled {
		return f.patch(ctx, instance, `{metadata: {labels: {kubevirt.io/outdatedLauncherImage: ""}}}`)
	}
	moved := *g
	moved.Node = statusOf(instance, "migrationState", "targetNode")
	switch target := w.podOn(moved.Node, instance); {
	case g.Local || !isOutdated && statusOf(instance, "evacuationNodeName") == "":
		return nil
	case f.failing[g.Name]: // The instance tells nothing of an attempt whose target pod never ran.
		attempt := migrationKind.Object(g.Namespace, g.Name)
		attempt.SetAnnotations(map[string]string{"kubevirt.io/workloadUpdateMigration": ""})
		attempt.Object["spec"] = map[string]any{"vmiName": g.Name}
		return errors.Join(client.IgnoreAlreadyExists(f.c.Client.Create(ctx, attempt)), f.setStatus(ctx, attempt, `{phase: Failed}`))
	case target == nil || target.UID == source.UID:
		if moved.Node = w.schedule(g, source.Spec.NodeName); moved.Node == "" {
			return nil
		}
		target := moved.Pod(instance) // It keeps the selector of a migration to a named node, which does not bind the next.
		target.Labels["kubevirt.io/migrationJobUID"], target.Spec.NodeSelector[corev1.LabelHostname] = "some", moved.Node
		return errors.Join(f.c.Client.Create(ctx, target),
			f.setStatus(ctx, instance, `{migrationState: {migrationUid: %s, targetNode: %s, completed: null, failed: null}}`, uuid.NewUUID(), moved.Node))
	case f.stalled[g.Name]:
		return nil
	}
	return errors.Join(f.arrive(ctx, moved, instance),
		f.setStatus(ctx, instance, `{evacuationNodeName: null, migrationState: {completed: true}}`), f.setStatus(ctx, source, `{phase: Succeeded}`))
}

func (f *Fleet) playDefinition(ctx context.Context, g *Guest, definition, instance *unstructured.Unstructured) error {
	strategy, _, _ := unstructured.NestedString(definition.Object, "spec", "runStrategy")
	requests, _, _ := unstructured.NestedSlice(definition.Object, "status", "stateChangeRequests")
	switch {
	case instance == nil && (strategy == "Always" || strategy == "Once" || len(requests) > 0):
		return errors.Join(f.createInstance(ctx, g, definition), f.setStatus(ctx, definition, `{stateChangeRequests: null}`))
	case instance == nil || kube.Deleting(instance):
		return nil
	case strategy == "RerunOnFailure" && statusOf(instance, "phase") == "Failed":
		return errors.Join(f.setStatus(ctx, definition, `{stateChangeRequests: [{action: Start}]}`), f.c.Client.Delete(ctx, instance))
	case len(requests) > 1, strategy == "Halted", strategy == "Always" && slices.Contains([]string{"Failed", "Succeeded"}, statusOf(instance, "phase")):
		return f.c.Client.Delete(ctx, instance)
	}
	return nil
}

func (f *Fleet) createInstance(ctx context.Context, g *Guest, definition *unstructured.Unstructured) error {
	instance := g.Instance(f.launcher)
	instance.SetLabels(nil)
	instance.SetFinalizers([]string{instanceFinalizer})
	if definition != nil {
		instance.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(definition, VirtualMachine.GroupVersionKind)})
	}
	return client.IgnoreAlreadyExists(f.c.Client.Create(ctx, instance))
}

func (f *Fleet) patch(ctx context.Context, obj client.Object, format string, args ...any) error {
	patch, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	if err != nil {
		return err
	}
	return f.c.Client.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
}

func (f *Fleet) setStatus(ctx context.Context, obj client.Object, format string, args ...any) error {
	patch, err := yaml.YAMLToJSON(fmt.Appendf(nil, "{status: "+format+"}", args...))
	if err != nil {
		return err
	}
	return f.c.Client.Status().Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
}
